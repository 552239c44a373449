; Adding a folder to the user's Path, and removing it.
; NSIS's strings end at 1,024 characters and would cut a longer Path short, so it is edited in a
; buffer, as ";first;second;". $1 points to that, and $2 to the folder's entry if there is one.

!include LogicLib.nsh
!include WinMessages.nsh

!define PATH_BYTES 65536 ; the most that Windows allows
!define HKEY_CURRENT_USER_HANDLE -2147483647
!define AS_STORED 0x10000006 ; RRF_NOEXPAND | RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ
!define NO_SUCH_VALUE 2
!define EXPANDABLE_TEXT 2

!macro ReadUserPath FOLDER
    !define /redef /math BUFFER_BYTES ${PATH_BYTES} * 2
    System::Alloc ${BUFFER_BYTES}
    Pop $1
    System::Call 'kernel32::lstrcpyW(p r1, w ";")'
    IntPtrOp $3 $1 + 2
    System::Call 'advapi32::RegGetValueW(p ${HKEY_CURRENT_USER_HANDLE}, w "Environment", \
        w "Path", i ${AS_STORED}, p 0, p r3, *i ${PATH_BYTES}) i .r0'
    ${If} $0 = 0
        System::Call 'kernel32::lstrcatW(p r1, w ";")'
    ${ElseIf} $0 <> ${NO_SUCH_VALUE}
        Abort "Your Path could not be read (error $0)."
    ${EndIf}
    StrCpy $4 ";${FOLDER};"
    System::Call 'shlwapi::StrStrIW(p r1, w r4) p .r2'
!macroend

!macro WriteUserPath
    System::Call 'shlwapi::StrTrimW(p r1, w ";")'
    System::Call 'kernel32::lstrlenW(p r1) i .r3'
    IntOp $3 $3 + 1
    IntOp $3 $3 * 2
    System::Call 'advapi32::RegSetKeyValueW(p ${HKEY_CURRENT_USER_HANDLE}, w "Environment", \
        w "Path", i ${EXPANDABLE_TEXT}, p r1, i r3)'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
!macroend

!macro AddToUserPath FOLDER
    !insertmacro ReadUserPath "${FOLDER}"
    ${If} $2 P= 0
        StrCpy $4 "${FOLDER}"
        System::Call 'kernel32::lstrcatW(p r1, w r4)'
        !insertmacro WriteUserPath
    ${EndIf}
    System::Free $1
!macroend

!macro RemoveFromUserPath FOLDER
    !insertmacro ReadUserPath "${FOLDER}"
    ${If} $2 P<> 0
        StrLen $3 ";${FOLDER}"
        IntOp $3 $3 * 2
        IntPtrOp $3 $2 + $3 ; what follows the entry
        System::Call 'kernel32::lstrlenW(p r3) i .r4'
        IntOp $4 $4 + 1
        IntOp $4 $4 * 2
        System::Call 'kernel32::RtlMoveMemory(p r2, p r3, p r4)'
        !insertmacro WriteUserPath
    ${EndIf}
    System::Free $1
!macroend
