/* The search for steps and job entries gives first what a user means. */

#include "model/descriptor-search.h"
#include "running.h"

/* NULL if nothing matches. A tie would leave the order to chance, and fails. */
static const char *
find_first (LadleDocumentKind kind, const char *query, const char *const *recent)
{
  const char *id = NULL;
  guint best = 0;
  gboolean is_tied = FALSE;

  for (const LadleDescriptor *const *each = ladle_descriptor_list (kind); *each != NULL; each++)
    {
      guint rating = ladle_descriptor_rate (*each, query, recent);

      if (rating > 0 && rating >= best)
        {
          is_tied = rating == best;
          best = rating;
          id = (*each)->id;
        }
    }
  return is_tied ? "a tie" : id;
}

static void
check_first (LadleDocumentKind kind, const char *const (*cases)[2])
{
  for (; (*cases)[0] != NULL; cases++)
    {
      const char *found = find_first (kind, (*cases)[0], NULL);

      if (g_strcmp0 (found, (*cases)[1]) != 0)
        {
          g_test_message ("“%s” finds %s", (*cases)[0], found != NULL ? found : "nothing");
          g_test_fail ();
        }
    }
}

static void
test_english (void)
{
  static const char *const steps[][2] = {
    { "filter", "FilterRows" },
    { "table", "TableInput" },
    { "table out", "TableOutput" },
    { "sort", "SortRows" },
    { "lookup", "DBLookup" },
    { "excel", "ExcelInput" },
    { "sql", "ExecSQL" },
    { "js", "ScriptValueMod" },
    { "json", "JsonInput" },
    { "csv", "CsvInput" },
    { "update", "Update" },
    { "group", "GroupBy" },
    { "distinct", "Unique" },
    { " Java  FILTER ", "JavaFilter" },
    { "janino", "Janino" },
    { "ｃｓｖ", "CsvInput" },
    { "qqq", NULL },
    { NULL },
  };
  static const char *const entries[][2] = {
    { "start", "SPECIAL" }, { "trans", "TRANS" }, { "job", "JOB" },
    { "sql", "SQL" },       { "js", "EVAL" },     { NULL },
  };

  check_first (LADLE_DOCUMENT_TRANSFORMATION, steps);
  check_first (LADLE_DOCUMENT_JOB, entries);
}

static void
test_chinese (void)
{
  static const char *const steps[][2] = {
    { "过滤", "FilterRows" },
    { "表输出", "TableOutput" },
    { "去重", "Unique" },
    { "表述如", "TableInput" },
    { "过虑", "FilterRows" },
    { "biaoshuru", "TableInput" },
    { "bsr", "TableInput" },
    { "bsc", "TableOutput" },
    { "biaoshc", "TableOutput" },
    { "biao'shu'chu", "TableOutput" },
    { "biao shu chu", "TableOutput" },
    { "guolv", "FilterRows" },
    { "guolu", "FilterRows" },
    { "paix", "SortRows" },
    { "crgx", "InsertUpdate" },
    { "excelsc", "ExcelOutput" },
    { "changliang", "Constant" },
    { "hangzhuanlie", "Normaliser" },
    { "zhixingsql", "ExecSQL" },
    { "chongfu", "Unique" },
    { "diaoyong", "DBProc" },
    { "zuse", "BlockUntilStepsFinish" },
    { NULL },
  };
  static const char *const entries[][2] = {
    { "kaishi", "SPECIAL" },
    { "zhuanhuan", "TRANS" },
    { "zy", "JOB" },
    { NULL },
  };

  check_first (LADLE_DOCUMENT_TRANSFORMATION, steps);
  check_first (LADLE_DOCUMENT_JOB, entries);
}

static void
test_recent_use (void)
{
  static const char *const recent[] = { "StreamLookup", "InsertUpdate", "InsertUpdate", NULL };

  g_assert_cmpstr (find_first (LADLE_DOCUMENT_TRANSFORMATION, "lookup", recent), ==,
                   "StreamLookup");
  g_assert_cmpstr (find_first (LADLE_DOCUMENT_TRANSFORMATION, "update", recent), ==, "Update");
}

static void
test_each_is_found_by_its_name (void)
{
  for (LadleDocumentKind kind = 0; kind <= LADLE_DOCUMENT_JOB; kind++)
    for (const LadleDescriptor *const *each = ladle_descriptor_list (kind); *each != NULL; each++)
      g_assert_cmpstr (find_first (kind, (*each)->name, NULL), ==, (*each)->id);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/english", test_english);
  g_test_add_func ("/chinese", test_chinese);
  g_test_add_func ("/recent-use", test_recent_use);
  g_test_add_func ("/each-is-found-by-its-name", test_each_is_found_by_its_name);
  return g_test_run ();
}
