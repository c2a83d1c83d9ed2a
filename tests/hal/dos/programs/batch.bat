@echo off
if "%1"=="inner" goto inner
set Who=world
echo hello %who%>>BATCH.OUT
echo [%nothing%]>>BATCH.OUT
call batch inner one two
if exist BATCH.BAT echo it exists>>BATCH.OUT
if not exist NONE.* echo it does not>>BATCH.OUT
if not a==A echo case counts>>BATCH.OUT
stdio >NUL
if errorlevel 4 echo four>>BATCH.OUT
if errorlevel 3 echo three>>BATCH.OUT
md PLACE
echo first>PLACE\A.TXT
copy PLACE\A.TXT PLACE\B.TXT >NUL
cd PLACE
ren B.TXT C.TXT
del A.TXT
cd ..
if not exist PLACE\A.TXT type PLACE\C.TXT>>BATCH.OUT
goto END
:inner
shift
echo inner %1 %2>>BATCH.OUT
:end
