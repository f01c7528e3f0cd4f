/* The tables of options follow the rules for dialogs that CONTRIBUTING.md gives. */

#include "running.h"

/* The foot of a dialog has two lines for an option's label and help. */
#define LONGEST_EXPLANATION 130
#define MOST_PAGES 4

/* clang-format off */
static const char *const most_used_steps[] = {
  "SelectValues", "TableInput", "TableOutput", "FilterRows", "SortRows", "Calculator",
  "RowGenerator", "TextFileOutput", "Constant", "Sequence", "ScriptValueMod", "GetVariable",
  "DBLookup", "ReplaceString", "SystemInfo", "SetVariable", "InsertUpdate", "CsvInput",
  "StreamLookup", "ExecSQL", "TextFileInput", "MergeJoin", "ValueMapper", "WriteToLog", "Unique",
  "IfNull", "SwitchCase", "DataGrid", "GroupBy", "StringOperations", "Update", "Formula",
  "ConcatFields", "ExcelInput", "MergeRows", "SynchronizeAfterMerge", "Delete", "MemoryGroupBy",
  "UniqueRowsByHashSet", "JsonInput", "getXMLData", "TypeExitExcelWriterStep", "GetFileNames",
  "JoinRows", "Normaliser", "Denormaliser", "SplitFieldToRows3", "FieldSplitter", "StringCut",
  "SetValueConstant", "SetValueField", "FieldsChangeSequence", "BlockUntilStepsFinish", "Abort",
  "BlockingStep", "Append", "NullIf", "RowsFromResult", "RegexEval",
  NULL,
};
static const char *const most_used_entries[] = {
  "SPECIAL", "TRANS", "JOB", "SQL", "SET_VARIABLES", "SIMPLE_EVAL", "DELAY", "WRITE_TO_LOG",
  "ABORT", "EVAL", "EVAL_TABLE_CONTENT", "SHELL", "FILE_EXISTS", "FILES_EXIST",
  "DELETE_FILE", "CREATE_FOLDER", "CHECK_DB_CONNECTIONS", NULL,
};
/* clang-format on */

typedef void (*Rule) (const char *id, const LadleOption *options);

static gboolean
is_shown (const LadleOption *option)
{
  return option->kind != LADLE_OPTION_PAGE && !(option->flags & LADLE_OPTION_HIDDEN);
}

static gboolean
is_rare (const LadleOption *option)
{
  return (option->flags & LADLE_OPTION_RARE) != 0;
}

/* It goes on, so that one run names every fault. */
static void
blame (const char *id, const LadleOption *option, const char *fault)
{
  g_test_message ("%s: “%s” %s", id, option->path, fault);
  g_test_fail ();
}

static void
apply_to_tables (Rule rule, const char *id, const LadleOption *options)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    if (option->kind == LADLE_OPTION_TABLE && is_shown (option))
      {
        rule (id, option->columns);
        apply_to_tables (rule, id, option->columns);
      }
}

static void
check_help (const char *id, const LadleOption *options)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (!is_shown (option))
        continue;
      if (option->help == NULL)
        blame (id, option, "has no help");
      else if (!g_str_has_suffix (option->help, "."))
        blame (id, option, "has help that is no sentence");
      else if (g_utf8_strlen (option->label, -1) + g_utf8_strlen (option->help, -1)
               > LONGEST_EXPLANATION)
        blame (id, option, "has too much help");
    }
}

static void
check_pages (const char *id, const LadleOption *options)
{
  gboolean starts_page = TRUE;
  guint n_pages = 0;

  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->kind == LADLE_OPTION_PAGE)
        starts_page = TRUE;
      if (!is_shown (option))
        continue;
      if (starts_page && is_rare (option))
        blame (id, option, "is rare, but first on its page");
      if (starts_page && ++n_pages > MOST_PAGES)
        blame (id, option, "is on a page too many");
      starts_page = FALSE;
    }
}

static void
check_flags (const char *id, const LadleOption *options)
{
  const LadleOption *before = NULL;

  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->kind == LADLE_OPTION_PAGE)
        before = NULL;
      if (!is_shown (option))
        continue;
      if ((option->flags & LADLE_OPTION_BESIDE)
          && (before == NULL || is_rare (before) != is_rare (option)))
        blame (id, option, "has nothing to stand beside");
      if (is_rare (option) && (option->flags & LADLE_OPTION_REQUIRED) && option->when == NULL
          && option->initial == NULL)
        blame (id, option, "must be filled in, but is folded away");
      before = option;
    }
}

static void
check_order (const char *id, const LadleOption *columns, const LadleOptionKind *order)
{
  guint reached = 0;

  for (const LadleOption *column = columns; column->kind != LADLE_OPTION_END; column++)
    for (guint place = 0; is_shown (column) && order[place] != LADLE_OPTION_END; place++)
      {
        if (order[place] != column->kind)
          continue;
        if (place < reached)
          blame (id, column, "comes too late");
        reached = MAX (reached, place);
      }
}

static void
check_columns (const char *id, const LadleOption *columns)
{
  static const LadleOptionKind properties[] = {
    LADLE_OPTION_TYPE,      LADLE_OPTION_MASK,     LADLE_OPTION_LENGTH,
    LADLE_OPTION_PRECISION, LADLE_OPTION_CURRENCY, LADLE_OPTION_DECIMAL,
    LADLE_OPTION_GROUPING,  LADLE_OPTION_TRIM,     LADLE_OPTION_END,
  };
  static const LadleOptionKind sides[] = { LADLE_OPTION_DB_COLUMN, LADLE_OPTION_FIELD,
                                           LADLE_OPTION_END };

  check_order (id, columns, properties);
  check_order (id, columns, sides);
}

static void
check_most_used (LadleDocumentKind kind, const char *const *ids)
{
  for (const char *const *id = ids; *id != NULL; id++)
    {
      const LadleDescriptor *step = ladle_descriptor_find (kind, *id);

      g_assert_nonnull (step);
      check_pages (*id, step->options);
      check_help (*id, step->options);
      apply_to_tables (check_help, *id, step->options);
    }
}

static void
test_most_used (void)
{
  check_most_used (LADLE_DOCUMENT_TRANSFORMATION, most_used_steps);
  check_most_used (LADLE_DOCUMENT_JOB, most_used_entries);
}

static void
test_all (gconstpointer kind)
{
  for (const LadleDescriptor *const *step = ladle_descriptor_list (GPOINTER_TO_INT (kind));
       *step != NULL; step++)
    {
      check_flags ((*step)->id, (*step)->options);
      apply_to_tables (check_flags, (*step)->id, (*step)->options);
      apply_to_tables (check_columns, (*step)->id, (*step)->options);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/option-layout/most-used", test_most_used);
  g_test_add_data_func ("/option-layout/steps", GINT_TO_POINTER (LADLE_DOCUMENT_TRANSFORMATION),
                        test_all);
  g_test_add_data_func ("/option-layout/entries", GINT_TO_POINTER (LADLE_DOCUMENT_JOB), test_all);
  return g_test_run ();
}
