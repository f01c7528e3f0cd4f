#include "job/notes.h"

/* As many as Kettle keeps. */
#define MOST_LOG_LINES 5000

struct _LadleJobNotes
{
  LadleVariables *parameters;
  LadleLog *log; /* or NULL */
  LadleLog *outer_log;
  GMutex lock;
  GQueue lines;
};

static void
keep_line (LadleLogLevel level, const char *subject, const char *message, gpointer user_data)
{
  LadleJobNotes *self = user_data;

  g_mutex_lock (&self->lock);
  if (self->lines.length == MOST_LOG_LINES)
    g_free (g_queue_pop_head (&self->lines));
  g_queue_push_tail (&self->lines, ladle_log_format (level, subject, message));
  g_mutex_unlock (&self->lock);
  ladle_log_forward (self->outer_log, level, subject, message);
}

/* As getLogText() or as the property logText. */
static gboolean
reads_log (const LadleGraph *graph)
{
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LadleNode *node = graph->nodes->pdata[i];
      const char *script = ladle_element_get_text (node->element, "script");

      if (script != NULL && strstr (script, "ogText") != NULL)
        return TRUE;
    }
  return FALSE;
}

LadleJobNotes *
ladle_job_notes_new (const LadleGraph *graph, LadleLog **log)
{
  LadleJobNotes *self = g_new0 (LadleJobNotes, 1);

  self->parameters = ladle_variables_new ();
  g_mutex_init (&self->lock);
  if (reads_log (graph))
    {
      self->outer_log = *log;
      self->log = ladle_log_new (ladle_log_get_level (*log), keep_line, self, NULL);
      *log = self->log;
    }
  return self;
}

void
ladle_job_notes_free (LadleJobNotes *self)
{
  g_clear_pointer (&self->log, ladle_log_unref);
  g_queue_clear_full (&self->lines, g_free);
  g_mutex_clear (&self->lock);
  ladle_variables_unref (self->parameters);
  g_free (self);
}

char *
ladle_job_notes_dup_log (LadleJobNotes *self)
{
  g_autoptr (GString) text = NULL;

  if (self->log == NULL)
    return NULL;
  text = g_string_new (NULL);
  g_mutex_lock (&self->lock);
  for (const GList *link = self->lines.head; link != NULL; link = link->next)
    g_string_append (text, link->data);
  g_mutex_unlock (&self->lock);
  return g_utf8_make_valid (text->str, -1);
}

LadleVariables *
ladle_job_notes_get_parameters (LadleJobNotes *self)
{
  return self->parameters;
}
