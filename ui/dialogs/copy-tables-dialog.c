/* The Copy Tables assistant: its first page, and the way from each page to the next. */

#include "recipes/change-log.h"
#include "ui/dialogs/assistant.h"
#include "ui/dialogs/copy-tables-private.h"
#include "ui/dialogs/database-chooser.h"
#include "ui/dialogs/dialogs.h"
#include "ui/manual/manual.h"
#include "ui/widgets/prompts.h"

#define USUAL_AT_ONCE 4
#define MOST_AT_ONCE 16

static const struct
{
  const char *title;
  const char *explanation;
} methods[] = {
  [LADLE_COPY_RELOAD] = { N_ ("Full _reload"),
                          N_ ("Replaces all rows. Any table or view can be copied this way.") },
  [LADLE_COPY_BY_TIMESTAMP] = { N_ ("By _timestamp"),
                                N_ ("Copies the rows that changed since the last run, and deletes none. Needs a key and a column with the time of change.") },
  [LADLE_COPY_BY_COMPARISON] = { N_ ("By com_parison"),
                                 N_ ("Reads both tables, and writes only what differs. Needs a key.") },
  [LADLE_COPY_BY_TRIGGER] = { N_ ("By tri_gger"),
                              N_ ("Adds triggers to the source, and copies the changes that they note. Needs a key.") },
};

G_DECLARE_FINAL_TYPE (LadleCopyAssistant, ladle_copy_assistant, LADLE, COPY_ASSISTANT,
                      LadleAssistant)

struct _LadleCopyAssistant
{
  LadleAssistant parent_instance;

  GtkWidget *first_page;
  LadleDatabaseChooser *source;
  LadleDatabaseChooser *target;
  GtkEditable *target_schema;
  GtkCheckButton *methods[G_N_ELEMENTS (methods)];
  GtkEditable *folder;
  GtkSpinButton *at_once;

  LadleCopyPlan *start; /* without tables */
  GPtrArray *listed;    /* the server's list that `tables` was made of */
  GPtrArray *tables;    /* of LadleTableItem. They last while the user goes back and forth */
  LadleCopyReview *review;
};

G_DEFINE_FINAL_TYPE (LadleCopyAssistant, ladle_copy_assistant, LADLE_TYPE_ASSISTANT)

/* The plan */

static LadleCopyMethod
get_method (LadleCopyAssistant *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (methods); i++)
    if (gtk_check_button_get_active (self->methods[i]))
      return i;
  return LADLE_COPY_RELOAD;
}

static GPtrArray *
list_chosen (LadleCopyAssistant *self)
{
  GPtrArray *chosen = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < self->tables->len; i++)
    if (LADLE_TABLE_ITEM (self->tables->pdata[i])->is_chosen)
      g_ptr_array_add (chosen, g_object_ref (self->tables->pdata[i]));
  return chosen;
}

static char *
dup_unless_empty (const char *text)
{
  return *text != '\0' ? g_strdup (text) : NULL;
}

/* All that the first page says. */
static LadleCopyPlan *
start_plan (LadleCopyAssistant *self)
{
  LadleEditor *editor = ladle_assistant_get_editor (LADLE_ASSISTANT (self));
  LadleCopyPlan *plan = ladle_copy_plan_new (ladle_database_chooser_get_connection (self->source),
                                             ladle_database_chooser_get_connection (self->target),
                                             ladle_editor_get_variables (editor));
  g_autoptr (GFile) folder = g_file_parse_name (gtk_editable_get_text (self->folder));

  if (!ladle_database_chooser_lacks_schemas (self->target))
    plan->target_schema = dup_unless_empty (gtk_editable_get_text (self->target_schema));
  plan->method = get_method (self);
  plan->n_at_once = gtk_spin_button_get_value_as_int (self->at_once);
  plan->folder = g_file_is_native (folder) ? g_file_get_path (folder) : g_file_get_uri (folder);
  return plan;
}

static LadleCopyPlan *
make_plan (LadleCopyAssistant *self)
{
  LadleCopyPlan *plan = ladle_copy_plan_copy (self->start);
  g_autoptr (GPtrArray) chosen = list_chosen (self);

  for (guint i = 0; i < chosen->len; i++)
    {
      const LadleTableItem *item = chosen->pdata[i];
      LadleCopiedTable table = {
        .schema = g_strdup (item->schema),
        .name = g_strdup (item->name),
        .target_name = dup_unless_empty (item->target_name),
        .timestamp = g_strdup (item->timestamp),
      };

      g_array_append_val (plan->tables, table);
    }
  return plan;
}

typedef struct
{
  LadleProgress *progress;
  guint n_tables;
} Round;

static void
tell_progress (guint n_done, const LadleCopiedTable *next, gpointer data)
{
  const Round *round = data;

  ladle_progress_set (
      round->progress, (double) n_done / round->n_tables,
      g_strdup_printf (_ ("%s (%u of %u)"), next->name, n_done + 1, round->n_tables));
}

/* Writing the job */

static gpointer
write_job (gpointer review, LadleProgress *progress, GCancellable *cancellable, GError **error)
{
  return ladle_copy_survey_write (ladle_copy_review_get_survey (review), cancellable, error);
}

static void
open_job (LadleAssistant *self, gpointer result)
{
  g_autoptr (GFile) job = result;
  g_autofree char *uri = g_file_get_uri (job);

  gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self))),
                              "win.open-uri", "s", uri);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
leave_review (LadleAssistant *self)
{
  LadleAssistantWork work = {
    .title = _ ("Writing the Job"),
    .failure = _ ("The Job Was Not Written"),
    .func = write_job,
    .data = g_object_ref (LADLE_COPY_ASSISTANT (self)->review),
    .free_data = g_object_unref,
    .free_result = g_object_unref,
    .done = open_job,
  };

  ladle_assistant_run (self, &work);
}

/* The review */

static void
check_review (LadleAssistant *self, LadleCopyReview *review)
{
  ladle_assistant_set_ready (self, review, ladle_copy_review_count_copied (review) > 0);
}

static void
show_review (LadleAssistant *assistant, gpointer survey)
{
  LadleCopyAssistant *self = LADLE_COPY_ASSISTANT (assistant);
  g_autoptr (GPtrArray) chosen = list_chosen (self);

  self->review = ladle_copy_review_new (survey, chosen);
  ladle_connect (self->review, "changed", check_review, self);
  check_review (assistant, self->review);
  ladle_assistant_push (assistant, &(LadleAssistantPage){ .content = self->review,
                                                          .subtitle = _ ("Review"),
                                                          .verb = _ ("Create the _Job"),
                                                          .go_on = leave_review });
}

static gpointer
survey (gpointer data, LadleProgress *progress, GCancellable *cancellable, GError **error)
{
  const LadleCopyPlan *plan = data;
  Round round = { .progress = progress, .n_tables = plan->tables->len };

  return ladle_copy_plan_survey (plan, tell_progress, &round, cancellable, error);
}

static void
start_survey (LadleAssistant *self)
{
  LadleAssistantWork work = {
    .title = _ ("Checking Types and Values"),
    .failure = _ ("The Tables Were Not Checked"),
    .func = survey,
    .data = make_plan (LADLE_COPY_ASSISTANT (self)),
    .free_data = (GDestroyNotify) ladle_copy_plan_free,
    .free_result = (GDestroyNotify) ladle_copy_survey_free,
    .done = show_review,
  };

  ladle_assistant_run (self, &work);
}

/* The timestamps */

static void
check_timestamps (LadleAssistant *self, LadleTableList *page)
{
  const GPtrArray *tables = ladle_table_list_get_tables (page);
  gboolean has_any = FALSE;

  for (guint i = 0; i < tables->len; i++)
    has_any |= LADLE_TABLE_ITEM (tables->pdata[i])->timestamp != NULL;
  ladle_assistant_set_ready (self, page, has_any);
}

static void
show_timestamps (LadleAssistant *self, gpointer result)
{
  g_autoptr (GPtrArray) columns = result;
  g_autoptr (GPtrArray) chosen = list_chosen (LADLE_COPY_ASSISTANT (self));
  LadleTableList *page;

  for (guint i = 0; i < chosen->len; i++)
    g_object_set (chosen->pdata[i], "timestamps", columns->pdata[i], NULL);
  page = ladle_copy_timestamps_page_new (chosen);
  ladle_connect (page, "changed", check_timestamps, self);
  check_timestamps (self, page);
  ladle_assistant_push (self, &(LadleAssistantPage){ .content = page,
                                                     .subtitle = _ ("Timestamps"),
                                                     .verb = _ ("_Next"),
                                                     .go_on = start_survey });
}

static gpointer
list_timestamps (gpointer data, LadleProgress *progress, GCancellable *cancellable, GError **error)
{
  const LadleCopyPlan *plan = data;
  Round round = { .progress = progress, .n_tables = plan->tables->len };

  return ladle_copy_plan_list_timestamps (plan, tell_progress, &round, cancellable, error);
}

static void
seek_timestamps (LadleAssistant *self)
{
  LadleAssistantWork work = {
    .title = _ ("Looking for Date Columns"),
    .failure = _ ("The Tables Were Not Checked"),
    .func = list_timestamps,
    .data = make_plan (LADLE_COPY_ASSISTANT (self)),
    .free_data = (GDestroyNotify) ladle_copy_plan_free,
    .free_result = (GDestroyNotify) g_ptr_array_unref,
    .done = show_timestamps,
  };

  ladle_assistant_run (self, &work);
}

/* The tables */

static void
make_tables (LadleCopyAssistant *self)
{
  GPtrArray *tables = ladle_database_chooser_list (self->source, LADLE_CATALOG_TABLES);
  GPtrArray *views = ladle_database_chooser_list (self->source, LADLE_CATALOG_VIEWS);
  g_auto (GStrv) titles = NULL;

  if (tables == self->listed)
    return;
  g_clear_pointer (&self->listed, g_ptr_array_unref);
  g_clear_pointer (&self->tables, g_ptr_array_unref);
  self->listed = g_ptr_array_ref (tables);
  self->tables = g_ptr_array_new_with_free_func (g_object_unref);
  titles = ladle_dup_table_titles (tables, views);
  for (guint i = 0; titles[i] != NULL; i++)
    {
      gboolean is_view = i >= tables->len;
      const LadleCatalogEntry *entry = is_view ? views->pdata[i - tables->len] : tables->pdata[i];

      if (ladle_is_helper_name (entry->name))
        continue;
      g_ptr_array_add (self->tables, g_object_new (LADLE_TYPE_TABLE_ITEM, "schema", entry->detail,
                                                   "name", entry->name, "title", titles[i],
                                                   "detail", is_view ? _ ("View") : NULL,
                                                   "target-name", entry->name, NULL));
    }
}

static void
check_tables (LadleAssistant *self, LadleTableList *page)
{
  g_autoptr (GPtrArray) chosen = list_chosen (LADLE_COPY_ASSISTANT (self));

  ladle_assistant_set_ready (self, page, chosen->len > 0);
}

static void
show_tables (LadleAssistant *assistant)
{
  LadleCopyAssistant *self = LADLE_COPY_ASSISTANT (assistant);
  LadleAssistantPage page = { .subtitle = _ ("Tables"),
                              .verb = _ ("_Next"),
                              .go_on = start_survey };

  if (get_method (self) == LADLE_COPY_BY_TIMESTAMP)
    page.go_on = seek_timestamps;
  g_clear_pointer (&self->start, ladle_copy_plan_free);
  self->start = start_plan (self);
  make_tables (self);
  page.content = ladle_copy_choice_page_new (self->tables);
  ladle_connect (page.content, "changed", check_tables, self);
  check_tables (assistant, page.content);
  ladle_assistant_push (assistant, &page);
}

/* The first page */

static void
check_first_page (LadleCopyAssistant *self)
{
  gboolean has_tables = ladle_database_chooser_list (self->source, LADLE_CATALOG_TABLES) != NULL
                        && ladle_database_chooser_list (self->source, LADLE_CATALOG_VIEWS) != NULL;
  /* A file that is not there yet cannot be asked, and yet is a fine target. */
  gboolean has_target = ladle_database_chooser_get_connection (self->target) != NULL;
  gboolean has_folder = *gtk_editable_get_text (self->folder) != '\0';

  gtk_widget_set_sensitive (GTK_WIDGET (self->target_schema),
                            !ladle_database_chooser_lacks_schemas (self->target));
  ladle_assistant_set_ready (LADLE_ASSISTANT (self), self->first_page,
                             has_tables && has_target && has_folder);
}

static GtkWidget *
make_method_group (LadleCopyAssistant *self)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title",
                                             C_ ("copying", "Method"), NULL);

  for (guint i = 0; i < G_N_ELEMENTS (methods); i++)
    {
      GtkCheckButton *radio = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER,
                                            "active", i == 0, "group", self->methods[0], NULL);
      AdwActionRow *row = g_object_new (
          ADW_TYPE_ACTION_ROW, "use-underline", TRUE, "title", _ (methods[i].title), "subtitle",
          _ (methods[i].explanation), "activatable-widget", radio, NULL);

      self->methods[i] = radio;
      adw_action_row_add_prefix (row, GTK_WIDGET (radio));
      adw_preferences_group_add (group, GTK_WIDGET (row));
    }
  return GTK_WIDGET (group);
}

static void
set_folder (GFile *folder, gpointer entry)
{
  g_autofree char *name = g_file_get_parse_name (folder);

  gtk_editable_set_text (entry, name);
}

static void
choose_folder (GtkWidget *entry)
{
  ladle_choose_file (entry, _ ("Folder for the job"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL,
                     set_folder, entry);
}

static GtkWidget *
make_group_of (gpointer row)
{
  GtkWidget *group = adw_preferences_group_new ();

  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row);
  return group;
}

static GtkWidget *
make_folder_group (LadleCopyAssistant *self, GFile *neighbour)
{
  g_autoptr (GFile) folder = neighbour != NULL ? g_file_get_parent (neighbour)
                                               : g_file_new_for_path (g_get_home_dir ());
  GtkWidget *button = ladle_icon_button_new ("folder-open-symbolic", _ ("Choose a Folder"));

  self->folder = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Folder for the job"), NULL);
  set_folder (folder, self->folder);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (self->folder), button);
  ladle_connect (button, "clicked", choose_folder, self->folder);
  return make_group_of (self->folder);
}

static GtkWidget *
make_at_once_group (LadleCopyAssistant *self)
{
  GtkWidget *spin = gtk_spin_button_new_with_range (1, MOST_AT_ONCE, 1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("Tables to copy at once"),
                                    "activatable-widget", spin, NULL);

  self->at_once = GTK_SPIN_BUTTON (spin);
  g_object_set (spin, "value", (double) USUAL_AT_ONCE, "valign", GTK_ALIGN_CENTER, NULL);
  adw_action_row_add_suffix (row, spin);
  return make_group_of (row);
}

static void
make_first_page (LadleCopyAssistant *self, LadleEditor *editor, const char *source)
{
  GtkGrid *grid;

  self->first_page = ladle_assistant_make_columns (&grid);
  self->source = ladle_database_chooser_new (editor, _ ("Source"), source);
  ladle_database_chooser_offer_schemas (self->source, NULL);
  self->target = ladle_database_chooser_new (editor, _ ("Target"), NULL);
  self->target_schema = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Schema, if not the default"),
                                      NULL);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self->target),
                             GTK_WIDGET (self->target_schema));

  gtk_grid_attach (grid, GTK_WIDGET (self->source), 0, 0, 1, 1);
  gtk_grid_attach (grid, GTK_WIDGET (self->target), 1, 0, 1, 1);
  gtk_grid_attach (grid, make_method_group (self), 0, 1, 2, 1);
  gtk_grid_attach (grid, make_folder_group (self, ladle_editor_get_file (editor)), 0, 2, 1, 1);
  gtk_grid_attach (grid, make_at_once_group (self), 1, 2, 1, 1);
  ladle_connect (self->source, "changed", check_first_page, self);
  ladle_connect (self->target, "changed", check_first_page, self);
  ladle_connect (self->folder, "changed", check_first_page, self);
}

static void
ladle_copy_assistant_finalize (GObject *object)
{
  LadleCopyAssistant *self = LADLE_COPY_ASSISTANT (object);

  g_clear_pointer (&self->listed, g_ptr_array_unref);
  g_clear_pointer (&self->tables, g_ptr_array_unref);
  g_clear_pointer (&self->start, ladle_copy_plan_free);
  G_OBJECT_CLASS (ladle_copy_assistant_parent_class)->finalize (object);
}

static void
ladle_copy_assistant_class_init (LadleCopyAssistantClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_copy_assistant_finalize;
}

static void
ladle_copy_assistant_init (LadleCopyAssistant *self)
{
  gtk_window_set_modal (GTK_WINDOW (self), TRUE);
  ladle_widget_set_help (GTK_WIDGET (self), "synchronising.md#copy-tables");
}

void
ladle_present_copy_tables (LadleEditor *editor, GtkWidget *parent, const char *source)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  LadleCopyAssistant *self = ladle_assistant_new (ladle_copy_assistant_get_type (), editor, parent,
                                                  _ ("Copy Tables"));

  make_first_page (self, editor, source);
  ladle_assistant_push (LADLE_ASSISTANT (self),
                        &(LadleAssistantPage){ .content = self->first_page,
                                               .subtitle = _ ("Source and Target"),
                                               .verb = _ ("_Next"),
                                               .go_on = show_tables });
  gtk_widget_grab_focus (GTK_WIDGET (source == NULL ? self->source : self->target));
  gtk_window_present (GTK_WINDOW (self));
}
