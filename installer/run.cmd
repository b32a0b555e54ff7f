@echo off
rem Sets up whatever is missing, then runs `baseliner ARGS`, or the tests for `run test`.
setlocal
set "check=import sys; sys.exit(sys.version_info < (3, 11))"

set python="%~dp0..\.venv\Scripts\python.exe"
%python% -c "%check%" >nul 2>&1 && goto launch
set python=py -3
%python% -c "%check%" >nul 2>&1 && goto launch
set python=python
%python% -c "%check%" >nul 2>&1 && goto launch
set python=uv run --no-project --python 3.12
where uv >nul 2>&1 && goto launch

echo Baseliner needs Python 3.11 or newer. Run this command, then try again: 1>&2
echo     winget install Python.Python.3.12 1>&2
exit /b 1

:launch
%python% "%~dp0launch.py" %*
exit /b %errorlevel%
