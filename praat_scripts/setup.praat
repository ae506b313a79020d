# praatprosody
