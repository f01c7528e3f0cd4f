/* The job of a table's copy. Its main line is row 0 of the grid, and its verification row 1. A test
 * that cannot be made counts as false, so each is put in the way that makes false harmless. */

#include "recipes/table-copy.h"

#define VERIFYING_ROW 1
#define NUMBERS "${SOURCE_ROWS};${TARGET_ROWS};${SOURCE_CHECKSUM};${TARGET_CHECKSUM}"

static void
append_sql (LadleDraft *job, const LadleCopySide *side, const char *name, const char *sql)
{
  ladle_draft_append (job, "SQL", name, LADLE_WITH ({ "connection", side->name }, { "sql", sql }));
}

/* One alone is sent whole, since Kettle would split it at a ";" in a name between backticks. */
static void
append_statements (LadleDraft *job, const LadleCopySide *side, const char *name,
                   const GPtrArray *statements, gboolean is_atomic)
{
  g_autofree char *script = ladle_join_statements (statements);
  g_autofree char *transaction = g_strconcat ("BEGIN;\n", script, "COMMIT;\n", NULL);

  if (statements->len > 1)
    append_sql (job, side, name, is_atomic ? transaction : script);
  else if (statements->len == 1)
    {
      append_sql (job, side, name, statements->pdata[0]);
      ladle_settings_set_boolean (job->settings, "sendOneStatement", TRUE);
    }
}

static void
append_call (LadleDraft *job, const char *name, const char *file)
{
  g_autofree char *path = g_strconcat (LADLE_HERE, file, NULL);

  ladle_draft_append (job, "TRANS", name, LADLE_WITH ({ "filename", path }));
}

/* It is true if @sql gives fewer rows than @limit. */
static void
append_count (LadleDraft *job, const LadleCopySide *side, const char *name, const char *sql,
              int limit)
{
  ladle_draft_append (job, "EVAL_TABLE_CONTENT", name,
                      LADLE_WITH ({ "connection", side->name }, { "is_custom_sql", "Y" },
                                  { "custom_sql", sql },
                                  { "success_condition", "rows_count_smaller" }));
  ladle_settings_set_integer (job->settings, "limit", limit);
}

static void
append_text_test (LadleDraft *job, const char *name, const char *variable, const char *condition,
                  const char *value)
{
  ladle_draft_append (job, "SIMPLE_EVAL", name,
                      LADLE_WITH ({ "valuetype", "variable" }, { "variablename", variable },
                                  { "successcondition", condition }, { "comparevalue", value }));
}

static void
append_verify_test (LadleDraft *job, const char *name)
{
  append_text_test (job, name, "VERIFY", "different", "N");
}

/* A way round: the entries from here to end_detour() lie below the main line. */
typedef struct
{
  const char *test;
  LadleHopCondition skipping;
} Detour;

/* It is taken if the last entry gives @condition. */
static Detour
begin_detour (LadleDraft *job, LadleHopCondition condition)
{
  Detour detour = {
    .test = ladle_draft_get_last (job),
    .skipping = condition == LADLE_HOP_IF_TRUE ? LADLE_HOP_IF_FALSE : LADLE_HOP_IF_TRUE,
  };

  ladle_draft_branch (job, detour.test, condition);
  ladle_draft_move (job, ladle_draft_get_column (job) - 1, 1);
  return detour;
}

static void
end_detour (LadleDraft *job, Detour detour)
{
  ladle_draft_also_from (job, detour.test, detour.skipping);
  ladle_draft_move (job, ladle_draft_get_column (job), 0);
}

static void
append_creation (const LadleTableCopy *self, LadleDraft *job)
{
  Detour detour;

  if (self->mapping->target_exists)
    return;
  ladle_draft_append (job, "TABLE_EXISTS", _ ("Is the table there?"),
                      LADLE_WITH ({ "connection", self->target->name },
                                  { "tablename", self->mapping->target_table }));
  detour = begin_detour (job, LADLE_HOP_IF_FALSE);
  append_statements (job, self->target, _ ("Create the table"), self->mapping->creation,
                     self->target->syntax->can_undo_creation);
  end_detour (job, detour);
}

/* The triggers are there before the first copy starts, so no change falls between them. */
static void
append_triggers (const LadleTableCopy *self, LadleDraft *job)
{
  const LadleChangeLog *log = self->survey->log;
  Detour detour;

  append_count (job, self->source, _ ("Are triggers missing?"), log->list_triggers,
                log->n_triggers);
  detour = begin_detour (job, LADLE_HOP_IF_TRUE);
  append_sql (job, self->source, _ ("Remove what is left"), log->removal);
  for (guint i = 0; log->creation[i] != NULL; i++)
    {
      g_autofree char *name = g_strdup_printf (_ ("Install, part %u"), i + 1);

      append_sql (job, self->source, name, log->creation[i]);
      ladle_settings_set_boolean (job->settings, "sendOneStatement", TRUE);
    }
  end_detour (job, detour);
  append_sql (job, self->source, _ ("Take the changes"), log->take);
}

/* Unlike a load or a comparison, this does not read the whole source, so that is summed apart. */
static void
append_changes (LadleDraft *job)
{
  Detour detour;

  append_call (job, _ ("Copy the changes"), LADLE_CHANGES_FILE);
  append_verify_test (job, _ ("Is a sum needed?"));
  detour = begin_detour (job, LADLE_HOP_IF_TRUE);
  append_call (job, _ ("Sum the source"), LADLE_SUM_SOURCE_FILE);
  end_detour (job, detour);
}

/* If the last entry gives @condition, the file @file is called in place of the next @n_skipped
 * entries of the main line. It lies under the last of them, so that its hops cross no others. */
static void
add_other_way (LadleDraft *job, LadleHopCondition condition, const char *name, const char *file,
               int n_skipped)
{
  const char *test = ladle_draft_get_last (job);
  int column = ladle_draft_get_column (job);

  ladle_draft_branch (job, test, condition);
  ladle_draft_move (job, column + n_skipped - 1, n_skipped);
  append_call (job, name, file);
  ladle_draft_branch (job, test,
                      condition == LADLE_HOP_IF_TRUE ? LADLE_HOP_IF_FALSE : LADLE_HOP_IF_TRUE);
  ladle_draft_move (job, column, 0);
}

static char *
dup_query_for_any_row (const LadleTableCopy *self)
{
  if (self->target->syntax->has_limit)
    return g_strdup_printf ("SELECT 1 FROM %s LIMIT 1", self->mapping->target_table);
  return g_strdup_printf ("SELECT COUNT(*) FROM %s HAVING COUNT(*) > 0",
                          self->mapping->target_table);
}

/* Loading is much the fastest way into an empty table. */
static void
append_copying (const LadleTableCopy *self, LadleDraft *job)
{
  static const int n_entries[] = {
    [LADLE_COPY_BY_COMPARISON] = 1,
    [LADLE_COPY_BY_TIMESTAMP] = 2,
    [LADLE_COPY_BY_TRIGGER] = 3,
  };
  LadleCopyMethod method = self->survey->method;
  g_autofree char *any_row = dup_query_for_any_row (self);

  if (method == LADLE_COPY_RELOAD)
    {
      append_call (job, _ ("Load all rows"), LADLE_LOAD_FILE);
      return;
    }
  append_count (job, self->target, _ ("Is the target empty?"), any_row, 1);
  add_other_way (job, LADLE_HOP_IF_TRUE, _ ("Load all rows"), LADLE_LOAD_FILE, n_entries[method]);
  if (method == LADLE_COPY_BY_TRIGGER)
    {
      append_count (job, self->source, _ ("Are all changes known?"),
                    self->survey->log->find_unknown, 1);
      add_other_way (job, LADLE_HOP_IF_FALSE, _ ("Compare all rows"), LADLE_COMPARE_FILE, 2);
    }
  if (method == LADLE_COPY_BY_COMPARISON)
    append_call (job, _ ("Compare all rows"), LADLE_COMPARE_FILE);
  else
    append_changes (job);
  if (method == LADLE_COPY_BY_TRIGGER)
    ladle_draft_also_from (job, _ ("Compare all rows"), LADLE_HOP_IF_TRUE);
  ladle_draft_also_from (job, _ ("Load all rows"), LADLE_HOP_IF_TRUE);
}

static void
append_completion (const LadleTableCopy *self, LadleDraft *job, const char *name)
{
  append_statements (job, self->target, name, self->mapping->completion, FALSE);
}

static void
append_outcome (const LadleTableCopy *self, LadleDraft *job, const char *outcome,
                const char *numbers, gboolean is_failure)
{
  g_autofree char *words = g_strdelimit (g_strdup (outcome), ";\"", ' ');
  g_autofree char *line = g_strdup_printf ("%s;%s;%s;%d\n", self->id, numbers, words, is_failure);

  ladle_draft_append (job, "WRITE_TO_FILE", outcome,
                      LADLE_WITH ({ "filename", "${COPY_PROGRESS}" }, { "appendFile", "Y" },
                                  { "encoding", "UTF-8" }, { "content", line }));
}

/* The job ends with @outcome if the last entry gives @condition, and otherwise goes on. */
static void
add_exit (const LadleTableCopy *self, LadleDraft *job, LadleHopCondition condition,
          const char *outcome, const char *numbers)
{
  const char *test = ladle_draft_get_last (job);
  int column = ladle_draft_get_column (job);

  ladle_draft_branch (job, test, condition);
  ladle_draft_move (job, column - 1, VERIFYING_ROW + 1);
  append_outcome (self, job, outcome, numbers, FALSE);
  ladle_draft_branch (job, test,
                      condition == LADLE_HOP_IF_TRUE ? LADLE_HOP_IF_FALSE : LADLE_HOP_IF_TRUE);
  ladle_draft_move (job, column, VERIFYING_ROW);
}

/* By timestamp, deleted and later rows explain a difference, but only if the older ones agree. */
static void
append_timestamp_excuses (const LadleTableCopy *self, LadleDraft *job)
{
  const char *test = _ ("Do the older rows agree?");

  append_call (job, _ ("Look for missed changes"), LADLE_MISSED_FILE);
  ladle_draft_append (job, "SIMPLE_EVAL", test,
                      LADLE_WITH ({ "valuetype", "variable" }, { "variablename", "TARGET_MISSED" },
                                  { "fieldtype", "number" }, { "successnumbercondition", "equal" },
                                  { "comparevalue", "0" }));
  ladle_draft_append (job, "SIMPLE_EVAL", _ ("Has the target more rows?"),
                      LADLE_WITH ({ "valuetype", "variable" }, { "variablename", "TARGET_ROWS" },
                                  { "fieldtype", "number" },
                                  { "successnumbercondition", "greater" },
                                  { "comparevalue", "${SOURCE_ROWS}" }));
  add_exit (self, job, LADLE_HOP_IF_TRUE, _ ("Keeps deleted rows"), NUMBERS);
  append_text_test (job, _ ("Has the source later rows?"), "SOURCE_LATEST", "different",
                    "${TARGET_LATEST}");
  add_exit (self, job, LADLE_HOP_IF_TRUE, _ ("The source changed meanwhile"), NUMBERS);
  ladle_draft_also_from (job, test, LADLE_HOP_IF_FALSE);
  ladle_draft_move (job, ladle_draft_get_column (job) - 2, VERIFYING_ROW - 1);
}

/* Some changes fire no trigger, such as TRUNCATE on some servers, or one made to the target. */
static void
append_repair (const LadleTableCopy *self, LadleDraft *job)
{
  append_count (job, self->source, _ ("Has the source been quiet?"), self->survey->log->find_any,
                1);
  add_exit (self, job, LADLE_HOP_IF_FALSE, _ ("The source changed meanwhile"), NUMBERS);
  append_call (job, _ ("Repair by comparison"), LADLE_COMPARE_FILE);
  append_completion (self, job, _ ("Move the sequences again"));
  append_call (job, _ ("Sum the target again"), LADLE_SUM_TARGET_FILE);
  append_text_test (job, _ ("Are they equal now?"), "SOURCE_CHECKSUM", "equal",
                    "${TARGET_CHECKSUM}");
  add_exit (self, job, LADLE_HOP_IF_TRUE, _ ("Equal after a repair"), NUMBERS);
}

static void
append_verification (const LadleTableCopy *self, LadleDraft *job)
{
  ladle_draft_move (job, ladle_draft_get_column (job), VERIFYING_ROW);
  append_verify_test (job, _ ("Verify?"));
  add_exit (self, job, LADLE_HOP_IF_FALSE, _ ("Not verified"), "-;-;-;-");
  append_call (job, _ ("Sum the target"), LADLE_SUM_TARGET_FILE);
  append_text_test (job, _ ("Are the sums equal?"), "SOURCE_CHECKSUM", "equal",
                    "${TARGET_CHECKSUM}");
  add_exit (self, job, LADLE_HOP_IF_TRUE, _ ("Equal"), NUMBERS);
  if (self->survey->method == LADLE_COPY_BY_TIMESTAMP)
    append_timestamp_excuses (self, job);
  else if (self->survey->method == LADLE_COPY_BY_TRIGGER)
    append_repair (self, job);
  append_outcome (self, job, _ ("Different"), NUMBERS, TRUE);
}

LadleDocument *
ladle_table_copy_draw_job (const LadleTableCopy *self)
{
  const LadleChangeLog *log = self->survey->log;
  g_auto (LadleDraft) job = { 0 };

  ladle_draft_init (&job, LADLE_DOCUMENT_JOB, self->id);
  ladle_draft_add_connection (&job, self->target->connection);
  append_creation (self, &job);
  if (log != NULL)
    {
      ladle_draft_add_connection (&job, self->source->connection);
      append_triggers (self, &job);
    }
  append_copying (self, &job);
  if (log != NULL)
    append_sql (&job, self->source, _ ("Forget the changes"), log->forget);
  append_completion (self, &job, _ ("Move the sequences"));
  append_verification (self, &job);
  ladle_draft_add_note (&job, 0, VERIFYING_ROW + 1,
                        _ ("The main job calls this one. It cannot run alone."));
  return ladle_draft_dup_document (&job);
}
