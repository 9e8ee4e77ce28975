"""Problems for homework: fresh ones with tidy answers, and other versions of a given one."""
