/* All that Ladle knows about one family of databases. Each dialect is one file in dialects/, and
 * other code asks its members rather than which dialect it is.
 *
 * A member that is left out means that the server lacks the feature, or that it does as standard
 * SQL says. Those that may not be left out say "Required". In a template, "$1" and so on stand for
 * the arguments that its comment lists. Dialects are constant, so any thread may read them. */

#pragma once

#include "db/sql/column-type.h"
#include "db/sql/copy-syntax.h"
#include "db/sql/odbc-habits.h"
#include "db/sql/server-queries.h"
#include "db/sql/type-system.h"
#include "model/connection-types.h"

/* A database that speaks the dialect. */
typedef struct
{
  /* Kettle's connection type, which is also the name after "jdbc:" in a URL, in any letter case. */
  const char *name;
  /* For the connection dialog. NULL if the name is only used in URLs. */
  const char *label;
  /* Its place in the dialog, from 1. Those without one follow, and Generic is the last. */
  guint rank;
  const char *port; /* where it is not the dialect's */
  /* The type that Kettle derives it from, whose driver options it takes too. */
  const char *parent;
  /* A regular expression for what follows "jdbc:NAME:", where that may be other than
   * "//host:port/database". Its groups may be named user, password, mode, host, port, database and
   * options. */
  const char *url;
  /* Its JDBC driver is not the usual one of its protocol, and has other options and defaults. */
  gboolean has_own_jdbc_driver;
  /* That driver does not decode "%20" and its like in the options of a connection. */
  gboolean keeps_escapes_in_options;
  /* It forked too early to have the settings and views by which a session is tuned and watched. */
  gboolean lacks_session_controls;
} LadleProduct;

/* The `url` of a product whose dialect has host lists. */
#define LADLE_URL_WITH_HOST_LIST \
  "(?:(?:(?<mode>[\\w-]+):)?//(?<host>[^/?]*)/?|(?!.*//)/?)(?<database>[^?]*)(?<options>\\?.*)?"

/* How SQL text is cut into tokens. */
typedef struct
{
  gboolean has_backslash_escapes; /* in every literal */
  gboolean has_escape_strings;    /* E'…', which alone has them */
  gboolean has_dollar_quotes;     /* $tag$…$tag$ */
  gboolean has_bracket_quotes;    /* […] */
  gboolean has_hash_comments;     /* from "#" to the end of the line */
  gboolean has_backtick_operator; /* so `…` quotes nothing */
} LadleSyntax;

/* When the name of a table or a column is quoted, and how. */
typedef struct
{
  char quote; /* Required */
  /* In upper case and each between spaces. A name among them is quoted, and so keeps its letter
   * case, which existing tables rely on. */
  const char *reserved_words;
  /* Such a name becomes upper case, and not lower, where the connection does not keep its case. */
  gboolean raises_reserved_words;
  gboolean quotes_hash;     /* "#" cannot be in a bare name */
  gboolean keeps_brackets;  /* a name that the user wrote as […] is quoted already */
  gboolean may_skip_schema; /* as in "database..table", where the connection asks for that */
  /* A regular expression for the bare names that the server reads back as they are. It is needed
   * where the server changes their letter case. */
  const char *exact_pattern;
} LadleNaming;

/* How tables are made and changed. */
typedef struct
{
  const LadleTypeRule *column_types; /* Required */
  const char *add_column;            /* Required. table, column, type */
  const char *change_column;         /* table, column, type */
  const char *create_sequence;       /* sequence */

  /* The type of a technical key that the server counts, and of one that it is given. */
  const char *automatic_key_type;
  const char *given_key_type;
  /* What Kettle makes of a primary key that is a single number, when it describes a table. */
  const char *serial_type;

  /* For fields without a length, whose values must all fit. */
  const char *unsized_decimal_type;
  gboolean indexes_unsized_text;    /* so an indexed column needs no length either */
  gboolean has_endless_text;        /* a server whose usual text column has the greatest length */
  gboolean unsized_text_is_short;   /* so the largest type is taken in its place */
  gboolean unsized_integer_is_wide; /* it holds 64 bits */

  gboolean hides_text_lengths; /* in a query that runs, but not in one that is described */
} LadleTableSyntax;

/* Templates with the savepoint's name. One that needs no release is replaced by the next. */
typedef struct
{
  const char *save;
  const char *undo;
  const char *release;
} LadleSavepoints;

typedef struct
{
  const char *name; /* Required. For messages */

  /* Connecting */

  const LadleProduct *products; /* Required. They end with a row of zeros */
  LadleConnectionPlace place;
  const char *port;
  /* That of the driver which reaches it without ODBC. See LadleDriver. */
  const char *protocol;
  /* Its JDBC drivers take several hosts, options after the database's name, options without a
   * value, and "%20" and its like. */
  gboolean has_host_lists;
  gboolean plus_is_space; /* in the options of a URL */
  gboolean may_be_pooled; /* between transactions, a session may pass to another client */
  LadleOdbcHabits odbc;

  /* Writing SQL */

  LadleSyntax syntax;
  LadleNaming naming;
  LadleTableSyntax tables;
  LadleCopySyntax copying;
  const LadleTypeSystem *types; /* see ladle_dialect_get_types() */
  const char *untyped_mark;     /* Required. A "?" where nothing else tells its type */
  /* For a server that reads no date from plain text: a template with the date as a literal, and
   * the mask by which that is written. */
  const char *date_literal;
  const char *date_mask;
  const char *bytes_literal;       /* hex digits */
  const char *bytes_to_text;       /* such a literal. It is for text that a script cannot hold */
  gboolean marks_unicode_literals; /* N'…', without which characters may be lost */

  const char *truncate;    /* table. Without it, the rows are deleted */
  const char *next_value;  /* sequence */
  const char *next_values; /* sequence as a literal, count. It saves round trips */
  const char *before_plan; /* query */
  const char *plan;        /* query */
  /* table. It holds until the transaction ends, or on some servers until the connection does. */
  const char *lock_table;

  /* Transactions */

  gboolean error_spoils_transaction;
  LadleSavepoints savepoints;
  /* Runs before a transaction that covers a whole run. */
  const char *before_long_transaction;
  const char *read_only_transaction;
  gboolean read_only_must_be_first; /* a transaction that has begun its work cannot become so */
  const char *read_only_session;
  /* For a server on which a rollback may not undo a write: what ends `read_only_session`, and words
   * by which its refusal of a write is known. */
  const char *read_write_session;
  const char *read_only_refusal;

  /* What steps may rely on */

  gboolean has_auto_increment;
  /* The key of a dimension's row for the unknown, where the server counts the keys. */
  int first_automatic_key;
  gboolean accepts_given_keys;     /* an insert may set a column that the server counts */
  gboolean counters_follow_values; /* it then counts on from there, and counts for null or 0 */
  gboolean booleans_are_numbers;   /* a Boolean column may hold 2 */
  gboolean has_copy;               /* COPY … FROM STDIN */
  /* It has LIMIT and is far enough away that one query for many keys saves waiting. */
  gboolean suits_grouped_lookups;
  /* For types such as TIME, it may convert an operand in one way for an index and in another for a
   * comparison. */
  gboolean converts_operands_unevenly;
  gboolean selects_from_functions; /* a function gives its results as the columns of a table */
  gboolean returns_into_variables; /* a procedure gives them in variables of the session */

  /* Asking the server */

  LadleCatalogQueries catalog;
  LadleTraitQueries traits;
  LadleBlockSyntax blocks;
  LadleLockQueries locks;
} LadleDialect;

/* @table is quoted. With @by_deleting, it uses DELETE. */
char *ladle_dialect_dup_truncation (const LadleDialect *self, const char *table,
                                    gboolean by_deleting);

/* @text as a literal that the server reads back unchanged. */
char *ladle_dialect_quote_text (const LadleDialect *self, const char *text);

/* Always quoted, and so exact. @schema may be NULL. */
char *ladle_dialect_quote_name (const LadleDialect *self, const char *name);
char *ladle_dialect_quote_in_schema (const LadleDialect *self, const char *schema,
                                     const char *name);

/* The standard's, where the dialect has none of its own. */
const LadleTypeSystem *ladle_dialect_get_types (const LadleDialect *self);

/* With the standard's statements where the dialect has none of its own. */
LadleSavepoints ladle_dialect_get_savepoints (const LadleDialect *self);
