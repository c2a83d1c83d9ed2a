ECHO ok>>RESULT.TXT
:: A batch file runs though Notepad has put a byte-order mark before its first line.
:: Device: DOS shell
:: Authority: our choice
