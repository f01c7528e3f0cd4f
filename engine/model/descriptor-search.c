#include "model/descriptor-search.h"

#include "model/pinyin.h"

/* How well a word fits. Use adds up to 40 and recent use up to 30, so they can outweigh a slightly
 * better fit, but never a whole name. */
enum
{
  FIT_NONE = 0,
  FIT_INSIDE = 10,
  FIT_SOUND = 40,
  FIT_KEYWORD = 50,
  FIT_WORD_START = 80,
  FIT_WORD = 100,
  FIT_NAME = 200,
  BONUS_AT_START = 10,
  BONUS_PER_RECENT_USE = 6,
  MOST_RECENT_BONUS = 30,
};

typedef struct
{
  const char *id;
  guint n_projects;     /* that use it, of 94 public ones */
  const char *keywords; /* what else people call it */
} Use;

/* Those that fewer than 8 projects use are left out. */
static const Use step_uses[] = {
  { "SelectValues", 76, "rename fields columns 改名" },
  { "TableInput", 75, "sql query database 查询" },
  { "TableOutput", 70, "insert database" },
  { "FilterRows", 63, "where if 筛选" },
  { "Dummy", 54 },
  { "SortRows", 51, "order" },
  { "Calculator", 50 },
  { "RowGenerator", 49 },
  { "TextFileOutput", 48, "csv txt" },
  { "Constant", 47 },
  { "Sequence", 47 },
  { "ScriptValueMod", 46 },
  { "GetVariable", 45 },
  { "DBLookup", 41 },
  { "ReplaceString", 38 },
  { "SystemInfo", 37, "date now 日期" },
  { "SetVariable", 36 },
  { "InsertUpdate", 35, "upsert" },
  { "CsvInput", 34 },
  { "StreamLookup", 33 },
  { "ExecSQL", 33 },
  { "TextFileInput", 32, "csv txt" },
  { "MergeJoin", 32 },
  { "RowsToResult", 31 },
  { "ValueMapper", 30 },
  { "WriteToLog", 29 },
  { "Unique", 29, "distinct duplicates 去重" },
  { "IfNull", 29, "coalesce nvl" },
  { "SwitchCase", 27, "分支" },
  { "DataGrid", 27 },
  { "GroupBy", 26, "aggregate sum count 聚合 汇总" },
  { "StringOperations", 25, "trim upper lower" },
  { "Update", 25 },
  { "Formula", 24 },
  { "ConcatFields", 24 },
  { "ExcelInput", 24, "xlsx workbook" },
  { "JoinRows", 23 },
  { "JsonInput", 23 },
  { "GetFileNames", 22 },
  { "Rest", 22 },
  { "Normaliser", 22, "unpivot" },
  { "SplitFieldToRows3", 20 },
  { "FieldSplitter", 19 },
  { "StringCut", 19, "substring 截取" },
  { "SetValueConstant", 19 },
  { "BlockUntilStepsFinish", 18 },
  { "getXMLData", 18 },
  { "RowsFromResult", 18 },
  { "Denormaliser", 18, "pivot" },
  { "Abort", 17 },
  { "SetValueField", 17 },
  { "ExcelOutput", 17 },
  { "HTTP", 15 },
  { "RegexEval", 14 },
  { "Delete", 14 },
  { "MappingInput", 13 },
  { "MappingOutput", 13 },
  { "BlockingStep", 13 },
  { "FieldsChangeSequence", 13 },
  { "UniqueRowsByHashSet", 12, "distinct duplicates 去重" },
  { "TypeExitExcelWriterStep", 11, "xlsx workbook output" },
  { "NullIf", 11 },
  { "Mapping", 10 },
  { "JobExecutor", 10 },
  { "Mail", 10 },
  { "MergeRows", 10, "compare 比较" },
  { "CloneRow", 10 },
  { "Janino", 10 },
  { "Append", 9, "union" },
  { "LoadFileInput", 9 },
  { "MemoryGroupBy", 9, "aggregate sum count 聚合 汇总" },
  { "PropertyInput", 9 },
  { "DimensionLookup", 9 },
  { "DBJoin", 8 },
  { "FuzzyMatch", 8 },
  { "CombinationLookup", 8 },
  { "ProcessFiles", 8 },
  { "RandomValue", 8 },
  { 0 },
};

static const Use entry_uses[] = {
  { "SPECIAL", 83, "开始 空操作" },
  { "TRANS", 81 },
  { "SUCCESS", 60 },
  { "JOB", 48 },
  { "SQL", 37 },
  { "SET_VARIABLES", 32 },
  { "ABORT", 28 },
  { "SIMPLE_EVAL", 25, "if condition 条件" },
  { "WRITE_TO_LOG", 24 },
  { "SHELL", 18 },
  { "MAIL", 17 },
  { "FILES_EXIST", 14 },
  { "DELAY", 13, "sleep" },
  { "CHECK_DB_CONNECTIONS", 12 },
  { "FILE_EXISTS", 11 },
  { "DELETE_FILE", 11 },
  { "CREATE_FOLDER", 10 },
  { "EVAL_TABLE_CONTENT", 10 },
  { "DELETE_FILES", 9 },
  { "COPY_FILES", 9 },
  { "EVAL", 8 },
  { 0 },
};

/* For one that is not listed, the empty end of the list. */
static const Use *
find_use (const LadleDescriptor *descriptor)
{
  const Use *use = descriptor->execute != NULL ? entry_uses : step_uses;

  while (use->id != NULL && !g_str_equal (use->id, descriptor->id))
    use++;
  return use;
}

/* Chinese has no spaces, so each of its characters may start a word. */
static gboolean
is_word_boundary (const char *text, const char *at)
{
  return at == text || !g_ascii_isalnum (at[-1]) || !g_ascii_isalnum (*at);
}

static guint
fit_letters (const char *name, const char *word)
{
  guint best = FIT_NONE;

  for (const char *at = strstr (name, word); at != NULL; at = strstr (at + 1, word))
    {
      guint fit = FIT_INSIDE;

      if (is_word_boundary (name, at))
        fit = is_word_boundary (name, at + strlen (word)) ? FIT_WORD : FIT_WORD_START;
      if (at == name)
        fit += BONUS_AT_START;
      best = MAX (best, fit);
    }
  return best;
}

static guint
fit_sound (const char *name, const char *word)
{
  const char *rest = ladle_pinyin_skip (name, word);

  if (rest != NULL && *rest == '\0')
    return FIT_WORD;
  if (rest != NULL)
    return FIT_SOUND + 2 * BONUS_AT_START;
  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    if (is_word_boundary (name, at) && ladle_pinyin_skip (at, word) != NULL)
      return FIT_SOUND;
  return FIT_NONE;
}

static guint
fit_name (const char *name, const char *word)
{
  g_autofree char *folded = g_utf8_casefold (name != NULL ? name : "", -1);
  guint by_letters = fit_letters (folded, word);
  guint by_sound = g_str_is_ascii (folded) ? FIT_NONE : fit_sound (folded, word);

  return MAX (by_letters, by_sound);
}

/* Such as "js" for JavaScript, and "ti" for Table input. */
static gboolean
are_initials (const char *name, const char *word)
{
  g_autoptr (GString) initials = g_string_new (NULL);

  for (const char *at = name; *at != '\0'; at++)
    if (g_ascii_isalpha (*at)
        && (is_word_boundary (name, at) || (g_ascii_isupper (*at) && g_ascii_islower (at[-1]))))
      g_string_append_c (initials, g_ascii_tolower (*at));
  return initials->len > 1 && g_str_equal (initials->str, word);
}

static guint
fit_word (const LadleDescriptor *self, const char *word)
{
  const char *names[] = { self->name, _ (self->name), self->chinese_name };
  guint best = FIT_NONE;

  /* Few know the ids, so a part of one counts for little. */
  if (fit_name (self->id, word) > FIT_NONE || fit_name (self->aliases, word) > FIT_NONE)
    best = FIT_INSIDE;
  if (fit_name (find_use (self)->keywords, word) > FIT_INSIDE)
    best = FIT_KEYWORD;
  if (are_initials (self->name, word))
    best = FIT_WORD;
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      guint fit = fit_name (names[i], word);

      best = MAX (best, fit);
    }
  return best;
}

/* An input method may have chosen other characters of the same sound. One alone has too many. */
static guint
fit_homophone (const LadleDescriptor *self, const char *word)
{
  g_autofree char *typed = NULL;

  if (g_str_is_ascii (word) || g_utf8_strlen (word, -1) < 2)
    return FIT_NONE;
  typed = ladle_pinyin_spell (word);
  return fit_word (self, typed) / 2;
}

static gboolean
is_whole_name (const LadleDescriptor *self, const char *query)
{
  const char *names[] = { self->name, _ (self->name), self->chinese_name, self->id };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i] != NULL && g_ascii_strcasecmp (names[i], query) == 0)
      return TRUE;
  return FALSE;
}

static guint
rate_use (const LadleDescriptor *self, const char *const *recent)
{
  guint bonus = 0;

  for (; recent != NULL && *recent != NULL; recent++)
    if (g_str_equal (*recent, self->id))
      bonus += BONUS_PER_RECENT_USE;
  return find_use (self)->n_projects / 2 + MIN (bonus, MOST_RECENT_BONUS);
}

guint
ladle_descriptor_rate (const LadleDescriptor *self, const char *query, const char *const *recent)
{
  /* An input method may give full-width letters and spaces. */
  g_autofree char *plain = g_utf8_normalize (query, -1, G_NORMALIZE_NFKC);
  g_autofree char *folded = g_utf8_casefold (g_strstrip (plain), -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  guint total = 0;
  guint n_words = 0;

  if (*folded == '\0' || is_whole_name (self, folded))
    return FIT_NAME + rate_use (self, recent);
  for (guint i = 0; words[i] != NULL; i++)
    {
      guint fit;

      if (*words[i] == '\0')
        continue;
      fit = fit_word (self, words[i]);
      if (fit == FIT_NONE)
        fit = fit_homophone (self, words[i]);
      if (fit == FIT_NONE)
        return 0;
      total += fit;
      n_words++;
    }
  return total / MAX (n_words, 1) + rate_use (self, recent);
}

gboolean
ladle_descriptor_matches (const LadleDescriptor *self, const char *query)
{
  return ladle_descriptor_rate (self, query, NULL) > 0;
}
