/* One setting of a step, a connection or a document, declared once.
 *
 * Loading, saving, dialogs, checks, renaming and the reference all walk tables of options. A table
 * ends with an empty entry, and its order is only that of the dialog and of a new step's tags.
 * Labels and help are marked with N_(), or with NC_() where a word has two senses. */

#pragma once

#include "base/i18n.h"

typedef struct _LadleOption LadleOption;
typedef struct _LadleSettings LadleSettings;
typedef struct _LadleFieldsContext LadleFieldsContext;
typedef struct _LadleLocation LadleLocation;
typedef struct _LadleOutline LadleOutline;

typedef enum
{
  LADLE_OPTION_END,
  LADLE_OPTION_PAGE, /* holds no value: the options after it are on a page with this label */

  LADLE_OPTION_TEXT,
  LADLE_OPTION_LONG_TEXT,
  LADLE_OPTION_PASSWORD,
  LADLE_OPTION_BOOLEAN, /* Y and N, unless `choices` gives codes for TRUE and FALSE */
  LADLE_OPTION_INTEGER,
  LADLE_OPTION_CHOICE,

  LADLE_OPTION_FIELD,     /* names a field that comes in */
  LADLE_OPTION_NEW_FIELD, /* names a field that the step makes */

  /* The properties of a field; ladle_settings_get_field() gathers them. */
  LADLE_OPTION_TYPE,
  LADLE_OPTION_MASK,
  LADLE_OPTION_LENGTH,
  LADLE_OPTION_PRECISION,
  LADLE_OPTION_DECIMAL,
  LADLE_OPTION_GROUPING,
  LADLE_OPTION_CURRENCY,
  LADLE_OPTION_TRIM,

  LADLE_OPTION_ENCODING,
  LADLE_OPTION_LOCALE,
  LADLE_OPTION_TIME_ZONE,

  LADLE_OPTION_INFO_STEP,   /* a step whose rows are read apart from the main input */
  LADLE_OPTION_TARGET_STEP, /* a step that gets only the rows addressed to it */
  LADLE_OPTION_STEP,        /* any other mention of a step */

  LADLE_OPTION_FILE,
  LADLE_OPTION_OUTPUT_FILE,
  LADLE_OPTION_FOLDER,

  LADLE_OPTION_CONNECTION,
  LADLE_OPTION_DB_SCHEMA,
  LADLE_OPTION_DB_TABLE,
  LADLE_OPTION_DB_COLUMN,
  LADLE_OPTION_SQL,
  LADLE_OPTION_SCRIPT, /* JavaScript */

  LADLE_OPTION_CONDITION, /* an element; see condition.h */
  LADLE_OPTION_TABLE,     /* repeated elements, each with the options in `columns` */
  /* A table whose one column is a table of cells, with a cell for each row of `related`. */
  LADLE_OPTION_GRID,
} LadleOptionKind;

typedef enum
{
  LADLE_OPTION_VARIABLES = 1 << 0, /* Kettle substitutes variables in it */
  LADLE_OPTION_REQUIRED = 1 << 1,  /* may not be empty while it applies */
  LADLE_OPTION_HIDDEN = 1 << 2,    /* written as Kettle writes it, but in no dialog */
  /* While it applies, any value but `initial` or none refuses the run. */
  LADLE_OPTION_UNSUPPORTED = 1 << 3,
  /* A FIELD or STEP that need not exist, such as the result of an earlier row of its table. */
  LADLE_OPTION_UNCHECKED = 1 << 4,
  /* A FIELD that is a key by which the input must already be sorted. */
  LADLE_OPTION_SORTED_KEY = 1 << 5,
  /* Kettle leaves the tag out of a new step. */
  LADLE_OPTION_OMITTED = 1 << 6,
  /* A FIELD that is a key by which the step sorts its output. */
  LADLE_OPTION_SORTING_KEY = 1 << 7,
  /* A TABLE that has one row in a new step. */
  LADLE_OPTION_STARTS_WITH_ROW = 1 << 8,
  /* A TABLE whose rows have no element. Its path holds the tags of all rows, one after another. */
  LADLE_OPTION_UNWRAPPED = 1 << 9,
  /* A TEXT that the file may have as "Base64: …". */
  LADLE_OPTION_MAYBE_BASE64 = 1 << 10,
  /* It takes VARIABLES, but "$[" has a meaning of its own there, and starts no list of bytes. */
  LADLE_OPTION_NO_BYTES = 1 << 11,
  /* Among several options of its kind, the one that ladle_options_find_kind() gives. In an
   * UNWRAPPED table, the column that has a tag for every row. */
  LADLE_OPTION_MAIN = 1 << 12,
  /* Few need it. A dialog folds it away, as an option or as a column, unless the step uses it. */
  LADLE_OPTION_RARE = 1 << 13,
  /* A dialog puts it beside the option before it, where there is room. */
  LADLE_OPTION_BESIDE = 1 << 14,
  /* Kettle cannot load or save a file in which it is blank, or is not the number or the choice that
   * it should be. It is then stored as `missing`; see strict.h. */
  LADLE_OPTION_STRICT = 1 << 15,
  /* A TEXT that is a number, perhaps with a fraction. */
  LADLE_OPTION_FRACTION = 1 << 16,
  /* A column in which Kettle cannot load the same value twice. */
  LADLE_OPTION_UNIQUE = 1 << 17,
  /* It takes VARIABLES only in Ladle. */
  LADLE_OPTION_LITERAL_IN_KETTLE = 1 << 18,
} LadleOptionFlags;

typedef struct
{
  const char *code; /* as in the file; matched in any letter case */
  const char *label;
  /* What it means to the code, as a number or as anything else. Its place in the list means
   * nothing.
   */
  guint value;
  gconstpointer data;
  const char *old_code;
  gboolean unsupported;
  /* It stands for an unknown code. Where no choice says so, the one whose value is 0 does. */
  gboolean is_fallback;
} LadleChoice;

/* Fills in a table, and perhaps options beside it, for Get Fields. It runs off the main thread, and
 * may read files or ask a server. */
typedef gboolean (*LadleSuggestFunc) (const LadleFieldsContext *context, LadleSettings *settings,
                                      const LadleOption *table, GError **error);

/* Shows a sample document, in which the user chooses what a table reads. */
typedef struct
{
  /* It runs off the main thread. A NULL @sample is the first file that the step lists. */
  LadleOutline *(*load) (const LadleFieldsContext *context, const LadleLocation *sample,
                         GError **error);
  void (*choose) (LadleSettings *settings, const LadleOutline *node);
} LadleOutliner;

struct _LadleOption
{
  const char *path; /* below the step's element. It is also the option's key */
  LadleOptionKind kind;
  const char *label;
  const char *help;
  LadleOptionFlags flags;

  const char *initial;   /* the value in a new step or row. NULL is empty, or N */
  const char *missing;   /* the value where the tag is absent or empty */
  const char *old_paths; /* tried in turn where `path` is absent, joined by "|" */

  /* When the option applies and is shown: "path=code", "path!=code", or "path" for "is true or not
   * empty" and "!path" for its opposite. Codes may be joined by "|", and tests by "&". */
  const char *when;

  /* For a FIELD, the path of the INFO_STEP whose field it names, or NULL for the main input. For
   * a GRID, the table that names its columns. For SQL, the BOOLEAN that turns variables on. */
  const char *related;

  const LadleChoice *choices; /* ends with an empty entry */
  const LadleOption *columns;
  LadleSuggestFunc suggest;
  const LadleOutliner *outliner;
};

/* The choices of a CHOICE, a TYPE or a TRIM, or NULL. */
const LadleChoice *ladle_option_get_choices (const LadleOption *self);
const LadleOption *ladle_options_find (const LadleOption *options, const char *path);
gboolean ladle_options_have_kind (const LadleOption *options, LadleOptionKind kind);
/* The only option of @kind, or the MAIN one of several. Otherwise NULL. */
const LadleOption *ladle_options_find_kind (const LadleOption *options, LadleOptionKind kind);
/* The choice with this code, or NULL. */
const LadleChoice *ladle_choices_find (const LadleChoice *choices, const char *code);
/* The choice with this value, or else the fallback. */
const LadleChoice *ladle_choices_find_value (const LadleChoice *choices, guint value);
const LadleChoice *ladle_choices_get_fallback (const LadleChoice *choices);

static inline gboolean
ladle_option_has_rows (const LadleOption *self)
{
  return self->kind == LADLE_OPTION_TABLE || self->kind == LADLE_OPTION_GRID;
}

static inline gboolean
ladle_option_names_step (const LadleOption *self)
{
  return self->kind >= LADLE_OPTION_INFO_STEP && self->kind <= LADLE_OPTION_STEP;
}
