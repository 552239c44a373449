@echo off
rem For Windows: run opens musrec, run COMMAND... runs one of its commands, and run test runs the
rem tests. Each first installs what it lacks.
setlocal
set "here=%~dp0"
set "python=%here%.venv\Scripts\python.exe"

if "%~1"=="test" goto test
call :set_up plain . || exit /b 1
"%python%" -m musrec_desktop %*
exit /b %errorlevel%

:test
call :set_up test ".[test]" || exit /b 1
cd /d "%here%"
set arguments=%*
"%python%" -m pytest %arguments:~4%
exit /b %errorlevel%

rem Installs the second argument into .venv, unless that was done for this pyproject.toml.
:set_up
set "stamp=%here%.venv\set-up-%~1.toml"
fc /b "%here%pyproject.toml" "%stamp%" >nul 2>&1 && exit /b 0
echo Installing musrec and its libraries into .venv; this happens once. 1>&2
if not exist "%python%" py -3 -m venv "%here%.venv" 2>nul
if not exist "%python%" python -m venv "%here%.venv"
if not exist "%python%" (
    echo musrec needs Python 3.11 or newer. 1>&2
    exit /b 1
)
"%python%" -m pip install --quiet --editable "%here%%~2" 1>&2 || exit /b 1
copy /b /y "%here%pyproject.toml" "%stamp%" >nul
exit /b 0
