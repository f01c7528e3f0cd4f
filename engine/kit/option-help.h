/* Lines of help for options that mean the same in several steps, so that each is translated once.
 */

#pragma once

#include "model/option.h"

/* clang-format off */

/* Fields. */
#define LADLE_HELP_FIELD N_ ("One of the fields that come into the step.")
#define LADLE_HELP_NEW_FIELD N_ ("What later steps call the field. A name that is taken gets _1 added.")
#define LADLE_HELP_OPTIONAL_FIELD N_ ("Give a name to add this field to each row. Empty adds none.")
#define LADLE_HELP_RENAME N_ ("What later steps call it. Empty keeps the name.")
#define LADLE_HELP_IN_PLACE N_ ("Leave it empty to change the field itself.")
#define LADLE_HELP_SORTED_KEY N_ ("The rows must come sorted by these fields, in this order.")
#define LADLE_HELP_ROW_NUMBER N_ ("Names an Integer that counts the rows from 1. Empty adds none.")

/* The properties of a field. */
#define LADLE_HELP_TYPE N_ ("The value is converted to it. Number is floating point, and BigNumber is exact.")
#define LADLE_HELP_MASK N_ ("How the value looks as text, such as yyyy-MM-dd or #,##0.00.")
#define LADLE_HELP_LENGTH N_ ("Its size in characters or digits, for steps that write it or create a table.")
#define LADLE_HELP_PRECISION N_ ("Digits after the point. A Number is rounded to them on its way into a database.")
#define LADLE_HELP_CURRENCY N_ ("The sign that ¤ stands for in the format, such as €.")
#define LADLE_HELP_DECIMAL N_ ("The sign before a fraction, such as the comma in 3,14.")
#define LADLE_HELP_GROUPING N_ ("The sign between thousands, such as the point in 1.000.")
#define LADLE_HELP_TRIM N_ ("Removes white space from the start of the text, its end or both.")
#define LADLE_HELP_EMPTY_STRING N_ ("Gives a String of no characters, whatever value is entered.")
#define LADLE_HELP_LENIENT_DATES N_ ("Takes 32 January for 1 February, where it would be an error.")
#define LADLE_HELP_DATE_LOCALE N_ ("The language of the names of months and days, such as en_US.")
#define LADLE_HELP_VALUE_MASK N_ ("How that value is written, such as yyyy-MM-dd. Empty is the field’s format.")

/* Files. */
#define LADLE_HELP_ENCODING N_ ("The file’s character set, such as UTF-8 or GBK. Empty is the run’s default.")
#define LADLE_HELP_SEPARATOR N_ ("What stands between two values. Write a tab as $[09].")
#define LADLE_HELP_ENCLOSURE N_ ("The quote around a value that holds the separator. Empty is none.")
#define LADLE_HELP_HEADER N_ ("The names at the top are skipped. Fields match columns by place, not by name.")
#define LADLE_HELP_ONE_PATH N_ ("One path or URL. A wildcard does not work here.")
#define LADLE_HELP_STEM N_ ("Leave the extension out: it is added, after any date or number.")
#define LADLE_HELP_EXTENSION N_ ("Without the dot. Leave it empty if the name has one already.")
#define LADLE_HELP_ADD_DATE N_ ("The day of the run, as in name_20240131.")
#define LADLE_HELP_ADD_TIME N_ ("The time of the run, as in name_235959.")
#define LADLE_HELP_OWN_STAMP N_ ("It takes the place of the usual date and time in the name.")
#define LADLE_HELP_STAMP_MASK N_ ("Such as _yyyy-MM-dd. No underscore is added before it.")
#define LADLE_HELP_APPEND N_ ("Otherwise a file of that name is overwritten.")
#define LADLE_HELP_CREATE_FOLDER N_ ("Otherwise a folder that does not exist is an error.")
#define LADLE_HELP_RESULT_FILE N_ ("Later entries of the job can then mail, move or delete it.")
#define LADLE_HELP_SPILL_FOLDER N_ ("Rows that do not fit in memory wait here until the step ends.")

/* Databases. */
#define LADLE_HELP_CONNECTION N_ ("The database to use: one of this file’s connections, or a shared one.")
#define LADLE_HELP_SCHEMA N_ ("Empty is the connection’s default.")
#define LADLE_HELP_TABLE N_ ("Its name alone, without the schema.")
#define LADLE_HELP_WRITTEN_COLUMN N_ ("The column that gets the field’s value.")
#define LADLE_HELP_SQL_VARIABLES N_ ("Otherwise ${NAME} goes to the database as it is written.")
#define LADLE_HELP_ONE_STATEMENT N_ ("The SQL is not split at semicolons. A procedure’s body needs this.")

/* Others. */
#define LADLE_HELP_CONDITION N_ ("AND does not bind tighter than OR, so put the tests that belong together in brackets.")
#define LADLE_HELP_OWN_VARIABLES N_ ("Otherwise ${NAME} is taken as it is written.")
#define LADLE_HELP_LIMIT N_ ("The step stops after so many rows. 0 is no limit.")
#define LADLE_HELP_VARIABLE_NAME N_ ("Its name, without ${ }. Upper and lower case differ.")
#define LADLE_HELP_SCOPE N_ ("How far up the calling jobs it is set. What they start later sees it too.")
#define LADLE_HELP_LOG_LEVEL N_ ("It is written only if the run logs at this level or in more detail.")

/* clang-format on */
