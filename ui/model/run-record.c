#include "ui/model/run-record.h"
#include "job/monitor.h"
#include "rows/bars.h"

#define MOST_SAMPLES 32
#define SHORTEST_TELLING_TIME (300 * G_TIME_SPAN_MILLISECOND)

static const char *const counter_tags[LADLE_N_COUNTERS] = { "read",   "written", "input",
                                                            "output", "updated", "rejected",
                                                            "errors" };

LadleRunRecord *
ladle_run_record_new (void)
{
  LadleRunRecord *self = g_new0 (LadleRunRecord, 1);

  self->time = g_get_real_time () / G_USEC_PER_SEC;
  self->metrics = g_array_new (FALSE, FALSE, sizeof (LadleStepMetrics));
  self->graphs = g_ptr_array_new_with_free_func (g_free);
  self->samples = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->period = 1;
  return self;
}

void
ladle_run_record_free (LadleRunRecord *self)
{
  g_array_unref (self->metrics);
  g_ptr_array_unref (self->graphs);
  g_array_unref (self->samples);
  g_clear_pointer (&self->source, ladle_element_unref);
  g_free (self);
}

static void
draw_graphs (LadleRunRecord *self)
{
  guint n_copies = self->metrics->len;
  guint n_samples = self->samples->len / n_copies;
  const gint64 *samples = (gint64 *) self->samples->data;

  for (guint copy = 0; copy < n_copies; copy++)
    {
      gint64 rates[MOST_SAMPLES];

      for (gsize i = 0; i < n_samples; i++)
        rates[i] = samples[i * n_copies + copy] - (i > 0 ? samples[(i - 1) * n_copies + copy] : 0);
      g_free (self->graphs->pdata[copy]);
      self->graphs->pdata[copy] = ladle_bars_to_string (rates, n_samples);
    }
}

/* When there is no more room, every other sample goes, and they are taken half as often. */
static void
add_sample (LadleRunRecord *self)
{
  guint n_copies = self->metrics->len;

  for (guint i = 0; i < n_copies; i++)
    {
      const gint64 *counters = g_array_index (self->metrics, LadleStepMetrics, i).counters;
      /* Rows are read a batch at a time, so those that leave give the truer picture. */
      gint64 n_rows = MAX (counters[LADLE_COUNTER_WRITTEN] + counters[LADLE_COUNTER_REJECTED],
                           counters[LADLE_COUNTER_OUTPUT]);

      g_array_append_val (self->samples, n_rows);
    }
  if (self->samples->len == MOST_SAMPLES * n_copies)
    {
      for (guint i = 0; i < MOST_SAMPLES / 2; i++)
        g_array_remove_range (self->samples, i * n_copies, n_copies);
      self->period *= 2;
    }
  draw_graphs (self);
}

void
ladle_run_record_update (LadleRunRecord *self, GArray *metrics)
{
  g_return_if_fail (self != NULL);

  g_array_unref (self->metrics);
  self->metrics = metrics;
  g_ptr_array_set_size (self->graphs, (int) metrics->len);
  if (metrics->len > 0 && ++self->n_updates % self->period == 0)
    add_sample (self);
}

LadleElement *
ladle_run_record_to_element (const LadleRunRecord *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  g_autoptr (GPtrArray) steps = ladle_element_array_new ();
  g_autoptr (LadleElement) run = ladle_element_new ("run", NULL);

  for (guint i = 0; i < self->metrics->len; i++)
    {
      const LadleStepMetrics *metrics = &g_array_index (self->metrics, LadleStepMetrics, i);
      LadleElement *step = ladle_element_new ("step", NULL);

      ladle_element_set_text (&step, "name", metrics->step);
      ladle_element_set_integer (&step, "copy", metrics->copy);
      ladle_element_set_integer (&step, "state", metrics->state);
      for (guint j = 0; j < LADLE_N_COUNTERS; j++)
        ladle_element_set_integer (&step, counter_tags[j], metrics->counters[j]);
      ladle_element_set_integer (&step, "microseconds", metrics->microseconds);
      ladle_element_set_integer (&step, "for_input", metrics->microseconds_for_input);
      ladle_element_set_integer (&step, "for_output", metrics->microseconds_for_output);
      ladle_element_set_text (&step, "graph", self->graphs->pdata[i]);
      g_ptr_array_add (steps, step);
    }
  ladle_element_set_integer (&run, "time", self->time);
  ladle_element_set_integer (&run, "outcome", self->outcome);
  return ladle_element_with_all (run, "step", steps);
}

static guint
read_code (const LadleElement *element, const char *tag, guint last)
{
  return (guint) MIN ((guint64) ladle_element_get_integer (element, tag, 0), last);
}

LadleRunRecord *
ladle_run_record_new_from_element (LadleElement *element)
{
  g_autoptr (GPtrArray) steps = ladle_element_find_all (element, "step");
  LadleRunRecord *self = ladle_run_record_new ();

  self->source = ladle_element_ref (element);
  self->time = ladle_element_get_integer (element, "time", 0);
  self->outcome = read_code (element, "outcome", LADLE_RUN_REFUSED);
  for (guint i = 0; i < steps->len; i++)
    {
      const LadleElement *step = steps->pdata[i];
      LadleStepMetrics metrics = {
        .step = ladle_element_get_text (step, "name"),
        .copy = read_code (step, "copy", LADLE_MAX_COPIES),
        .state = read_code (step, "state", LADLE_STEP_FAILED),
        .microseconds = ladle_element_get_integer (step, "microseconds", 0),
        .microseconds_for_input = ladle_element_get_integer (step, "for_input", 0),
        .microseconds_for_output = ladle_element_get_integer (step, "for_output", 0),
      };

      for (guint j = 0; j < LADLE_N_COUNTERS; j++)
        metrics.counters[j] = ladle_element_get_integer (step, counter_tags[j], 0);
      g_array_append_val (self->metrics, metrics);
      g_ptr_array_add (self->graphs, g_strdup (ladle_element_get_text (step, "graph")));
    }
  return self;
}

const LadleStepMetrics *
ladle_run_record_find_bottleneck (const LadleRunRecord *self)
{
  const LadleStepMetrics *slowest = NULL;
  gint64 longest = SHORTEST_TELLING_TIME;

  g_return_val_if_fail (self != NULL, NULL);

  /* A step that runs alone holds no other up. */
  if (self->metrics->len < 2)
    return NULL;
  for (guint i = 0; i < self->metrics->len; i++)
    {
      const LadleStepMetrics *copy = &g_array_index (self->metrics, LadleStepMetrics, i);
      gint64 time = ladle_step_metrics_get_working_time (copy);

      if (time > longest)
        {
          slowest = copy;
          longest = time;
        }
    }
  return slowest;
}

const char *
ladle_run_outcome_describe (LadleRunOutcome outcome)
{
  static const char *const outcomes[] = { N_ ("The run succeeded"), N_ ("The run was stopped"),
                                          N_ ("The run failed"), N_ ("The run could not start") };

  return _ (outcomes[outcome]);
}

/* The number of the innermost round that the visit at @index is in, or 0. */
static guint
find_round (const GArray *visits, int index)
{
  guint depth = G_MAXUINT;

  for (int i = index; i >= 0; i--)
    {
      const LadleEntryVisit *visit = &g_array_index (visits, LadleEntryVisit, i);

      if (visit->depth < depth && visit->round > 0)
        return visit->round;
      depth = MIN (depth, visit->depth);
    }
  return 0;
}

static const char *
find_failed_step (const LadleRunRecord *self)
{
  for (guint i = 0; i < self->metrics->len; i++)
    if (g_array_index (self->metrics, LadleStepMetrics, i).state == LADLE_STEP_FAILED)
      return g_array_index (self->metrics, LadleStepMetrics, i).step;
  return NULL;
}

char *
ladle_run_record_describe_end (const LadleRunRecord *self, const GArray *visits)
{
  g_return_val_if_fail (self != NULL, NULL);

  int failure = ladle_visits_find_failure (visits);
  guint round = find_round (visits, failure);
  const char *name = failure >= 0 ? g_array_index (visits, LadleEntryVisit, failure).entry
                                  : find_failed_step (self);

  if (self->outcome != LADLE_RUN_FAILED || name == NULL)
    return g_strdup (ladle_run_outcome_describe (self->outcome));
  if (round > 0)
    return g_strdup_printf (_ ("The run failed at “%s”, in round %u"), name, round);
  return g_strdup_printf (_ ("The run failed at “%s”"), name);
}
