; The Windows installer. After building the bundle on Windows: makensis packaging/installer.nsi
; It installs for one user, needs no administrator, and never touches the library.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include "../build/musrec/facts.nsh" ; musrec.spec writes VERSION and ForEachSuffix there
!include LogicLib.nsh
!include MUI2.nsh
!include user_path.nsh

Name musrec
OutFile "../dist/musrec-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\musrec"
BrandingText "musrec ${VERSION}"

!define WINDOW_PROGRAM "$INSTDIR\musrecw.exe"
!define UNINSTALLER "$INSTDIR\uninstall-musrec.exe"
!define CLASSES "Software\Classes"
!define FILE_TYPE "musrec.music"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\musrec"

!define MUI_ICON "../build/musrec/musrec.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TITLE "Install musrec"
!define MUI_WELCOMEPAGE_TEXT "musrec is a player and recommender for your own music.$\n$\n\
    It is installed for you alone, with a Start menu entry, a place in $\"Open with$\" and a \
    musrec command.$\n$\n\
    It is free software under the GNU GPL, and its model is for non-commercial use only. Both \
    licences are installed with it."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "${WINDOW_PROGRAM}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "musrec will be removed from this folder. Your music is not \
    touched, and your library stays in $LOCALAPPDATA\musrec."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing, and would break if its files were removed.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "musrec is running. Close it, and try again." \
            /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

; By name, as the folder may hold other files.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "${WINDOW_PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\musrec.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "${WINDOW_PROGRAM}"
    Delete "$INSTDIR\musrec.exe"
    Delete "$INSTDIR\LICENSE.txt"
    Delete "$INSTDIR\MODEL-LICENSE.txt"
!macroend

; These offer musrec for a type of file, and leave the user's default player as it is.
!macro AddToOpenWith SUFFIX
    WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${FILE_TYPE}" ""
!macroend

!macro RemoveFromOpenWith SUFFIX
    DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${FILE_TYPE}"
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
    !insertmacro RemoveProgram ; an earlier version's files must not mix with these
    SetOutPath $INSTDIR
    File /r "..\dist\musrec\*"
    File /oname=LICENSE.txt "..\LICENSE"
    File /oname=MODEL-LICENSE.txt "..\resources\MODEL-LICENSE.md"
    WriteUninstaller "${UNINSTALLER}"
    CreateShortcut "$SMPROGRAMS\musrec.lnk" "${WINDOW_PROGRAM}"
    !insertmacro AddToUserPath $INSTDIR

    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Music"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${WINDOW_PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW_PROGRAM}" "%1"'
    !insertmacro ForEachSuffix AddToOpenWith
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName musrec
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${WINDOW_PROGRAM}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"${UNINSTALLER}"'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\musrec.lnk"
    !insertmacro RemoveFromUserPath $INSTDIR
    !insertmacro ForEachSuffix RemoveFromOpenWith
    DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
    !insertmacro AnnounceFileTypes
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    Delete "${UNINSTALLER}"
    RMDir $INSTDIR
SectionEnd
