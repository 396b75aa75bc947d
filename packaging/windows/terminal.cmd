@echo off
rem Opens PowerShell with lexiscope-cli on its path, and makes it read that program's output as UTF-8.
set "PATH=%~dp0;%PATH%"
start "Lexiscope" powershell -NoLogo -NoExit -Command "[Console]::OutputEncoding = New-Object Text.UTF8Encoding; 'Type lexiscope-cli --help to see the commands.'"
