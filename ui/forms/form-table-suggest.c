/* The buttons that fill a table from a step's input, a file or a server: Get Fields and Map. */

#include "kit/databases/table-keys.h"
#include "kit/suggestions.h"
#include "ui/forms/form-table.h"
#include "ui/widgets/prompts.h"

#define CANCELLABLE_KEY "ladle-cancellable"

typedef enum
{
  ADD_NEW,
  REPLACE,
  MAP,
} Purpose;

typedef struct
{
  LadleControl *control;
  Purpose purpose;
  GtkWidget *progress;
} Request;

/* What a row is known by: the field that it reads or makes, or else its first cell. */
static const char *
get_key (const LadleControl *self, const LadleSettings *row)
{
  const LadleOption *columns[] = {
    ladle_options_find_kind (self->option->columns, LADLE_OPTION_FIELD),
    ladle_options_find_kind (self->option->columns, LADLE_OPTION_NEW_FIELD),
    ladle_table_get_column (self, 0),
  };

  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    if (columns[i] != NULL && ladle_settings_get_string (row, columns[i]->path) != NULL)
      return ladle_settings_get_string (row, columns[i]->path);
  return NULL;
}

static gboolean
are_alike (const LadleSettings *row, const LadleSettings *other)
{
  for (const LadleOption *column = ladle_settings_get_options (row);
       column->kind != LADLE_OPTION_END; column++)
    if (g_strcmp0 (ladle_settings_get_string (row, column->path),
                   ladle_settings_get_string (other, column->path))
        != 0)
      return FALSE;
  return TRUE;
}

static gboolean
has_filled_rows (const LadleControl *self)
{
  g_autoptr (LadleSettings) fresh = ladle_settings_new (self->option->columns, NULL, NULL);
  const GPtrArray *rows = ladle_table_get_rows (self);

  for (guint i = 0; i < rows->len; i++)
    if (!are_alike (rows->pdata[i], fresh))
      return TRUE;
  return FALSE;
}

/* Some ways to suggest add to the rows, and others make them anew. Either way, this leaves in
 * @suggested the rows that the form has, and after them those that it lacks. */
static void
keep_present_rows (const LadleControl *self, GPtrArray *suggested)
{
  const GPtrArray *present = ladle_table_get_rows (self);
  g_autoptr (GHashTable) keys = g_hash_table_new (ladle_name_hash, ladle_names_equal);
  gboolean was_added_to = suggested->len >= present->len;

  for (guint i = 0; was_added_to && i < present->len; i++)
    was_added_to = are_alike (present->pdata[i], suggested->pdata[i]);
  if (was_added_to)
    return;

  for (guint i = 0; i < present->len; i++)
    if (get_key (self, present->pdata[i]) != NULL)
      g_hash_table_add (keys, (gpointer) get_key (self, present->pdata[i]));
  for (guint i = suggested->len; i-- > 0;)
    {
      const char *key = get_key (self, suggested->pdata[i]);

      if (key == NULL || g_hash_table_contains (keys, key))
        g_ptr_array_remove_index (suggested, i);
    }
  for (guint i = 0; i < present->len; i++)
    g_ptr_array_insert (suggested, (int) i, ladle_settings_copy (present->pdata[i]));
}

static void
take_suggested (LadleControl *self, Purpose purpose, LadleInspection *inspection)
{
  GPtrArray *rows = ladle_settings_get_rows (inspection->settings, self->option->path);
  guint n_kept = purpose == ADD_NEW ? ladle_table_get_rows (self)->len : 0;
  guint n_rows;

  if (purpose == ADD_NEW)
    keep_present_rows (self, rows);
  n_rows = rows->len;
  if (n_rows == 0)
    {
      ladle_form_set_status (self->form, _ ("Nothing was found to fill the table with"), NULL);
      return;
    }
  if (n_rows == n_kept)
    ladle_form_set_status (self->form, _ ("There is nothing new to add"), NULL);
  ladle_form_set_settings (self->form, g_steal_pointer (&inspection->settings));
  ladle_form_changed (self->form);
  if (n_rows > n_kept)
    ladle_grid_set_cursor (LADLE_GRID (self->input), n_kept, 0);
}

/* The request goes with its bar. */
static void
end_request (Request *request)
{
  LadleControl *self = request->control;

  gtk_widget_set_sensitive (GTK_WIDGET (self->form->pages), TRUE);
  gtk_widget_grab_focus (self->input);
  gtk_box_remove (GTK_BOX (gtk_widget_get_parent (request->progress)), request->progress);
}

static void
on_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleInspection) inspection = ladle_inspect_finish (result);
  Request request;

  if (inspection == NULL)
    return;
  request = *(Request *) user_data;
  end_request (user_data);
  ladle_form_set_status (request.control->form, inspection->problem, "error");
  if (inspection->problem != NULL)
    return;
  if (request.purpose != MAP)
    take_suggested (request.control, request.purpose, inspection);
  else if (inspection->columns != NULL)
    ladle_control_present_mapping (request.control, inspection->input, inspection->columns);
}

/* Shows a bar with Stop in the place of the form's work. Returns what Stop cancels. */
static GCancellable *
show_progress (Request *request)
{
  LadleForm *form = request->control->form;
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *label = ladle_label_new (_ ("Finding the fields…"), NULL);
  GtkWidget *stop = gtk_button_new_with_mnemonic (_ ("_Stop"));
  GCancellable *cancellable = g_cancellable_new ();

  request->progress = bar;
  g_object_set_data_full (G_OBJECT (bar), "ladle-request", request, g_free);
  g_object_set_data_full (G_OBJECT (bar), CANCELLABLE_KEY, cancellable, g_object_unref);
  ladle_connect (bar, "destroy", g_cancellable_cancel, cancellable);
  ladle_connect (form->cancellable, "cancelled", g_cancellable_cancel, cancellable);
  ladle_connect (stop, "clicked", g_cancellable_cancel, cancellable);
  g_signal_connect_swapped (stop, "clicked", G_CALLBACK (end_request), request);

  ladle_widget_set_margin (bar, 12);
  gtk_widget_set_name (stop, "stop");
  gtk_widget_set_hexpand (label, TRUE);
  gtk_box_append (GTK_BOX (bar), g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  gtk_box_append (GTK_BOX (bar), label);
  gtk_box_append (GTK_BOX (bar), stop);
  gtk_box_insert_child_after (GTK_BOX (form), bar, GTK_WIDGET (form->status));
  ladle_form_set_status (form, NULL, NULL);
  gtk_widget_grab_focus (stop);
  /* The answer replaces the settings, so they must not change meanwhile. */
  gtk_widget_set_sensitive (GTK_WIDGET (form->pages), FALSE);
  return cancellable;
}

static void
start_request (LadleControl *self, Purpose purpose)
{
  LadleForm *form = self->form;
  g_autoptr (LadleSettings) settings = ladle_settings_copy (ladle_form_get_settings (form));
  Request *request = g_memdup2 (&(Request){ .control = self, .purpose = purpose }, sizeof *request);
  LadleInspectFlags flags = LADLE_INSPECT_CONNECT;

  if (purpose == MAP)
    flags |= LADLE_INSPECT_COLUMNS;
  if (purpose == REPLACE)
    g_ptr_array_set_size (ladle_settings_get_rows (settings, self->option->path), 0);
  ladle_inspect_async (form->editor, form->step, settings, flags,
                       purpose == MAP ? NULL : self->option, show_progress (request), on_inspected,
                       request);
}

static void
on_answered (GtkWidget *question, const char *answer, LadleControl *self)
{
  if (g_str_equal (answer, "add"))
    start_request (self, ADD_NEW);
  else if (g_str_equal (answer, "replace"))
    start_request (self, REPLACE);
}

static void
get_fields (LadleControl *self)
{
  const LadleAnswer answers[] = {
    { .id = "replace", .label = _ ("_Replace"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
    { .id = "add", .label = _ ("_Add New"), .appearance = ADW_RESPONSE_SUGGESTED },
    { 0 },
  };
  GtkWidget *question;

  ladle_grid_commit (LADLE_GRID (self->input));
  if (!has_filled_rows (self))
    {
      start_request (self, REPLACE);
      return;
    }
  question = ladle_ask (self->input, _ ("Keep the Present Rows?"),
                        _ ("Add New keeps them as they are, and adds only what is missing. "
                           "Replace removes them first."),
                        answers);
  g_signal_connect (question, "response", G_CALLBACK (on_answered), self);
  ladle_connect (self->form, "destroy", gtk_window_destroy, question);
}

static void
map_fields (LadleControl *self)
{
  start_request (self, MAP);
}

void
ladle_table_match_field (const LadleControl *self, LadleSettings *row, const char *column)
{
  const LadleOption *field = ladle_options_find_kind (self->option->columns, LADLE_OPTION_FIELD);
  const LadleInspection *upstream = self->form->upstream;
  int index;

  if (field == NULL || upstream == NULL || *column == '\0'
      || ladle_settings_get_string (row, field->path) != NULL)
    return;
  index = ladle_schema_find (upstream->input, column);
  if (index >= 0)
    ladle_settings_set_string (row, field->path, upstream->input->fields[index].name);
  else if (upstream->input->open)
    ladle_settings_set_string (row, field->path, column);
}

/* Whether it holds the keys of a Synchronize after merge that has a Merge rows before it. */
static gboolean
takes_merge (const LadleControl *self)
{
  g_autoptr (GPtrArray) upstream = NULL;
  const LadleGraph *graph;

  if (ladle_form_get_descriptor (self->form) != ladle_descriptor_find_step ("SynchronizeAfterMerge")
      || !g_str_equal (self->option->path, LADLE_KEYS))
    return FALSE;
  graph = ladle_editor_get_graph (self->form->editor);
  upstream = ladle_graph_sort_upstream (graph, ladle_graph_find_node (graph, self->form->step));
  for (guint i = 0; i < upstream->len; i++)
    if (((LadleNode *) upstream->pdata[i])->descriptor == ladle_descriptor_find_step ("MergeRows"))
      return TRUE;
  return FALSE;
}

const char *
ladle_table_get_suggest_label (const LadleControl *self)
{
  const LadleOption *table = self->option;
  const LadleOption *first = table->columns;

  if (takes_merge (self))
    return _ ("_Fill In from Merge Rows");
  if (table->suggest == ladle_suggest_parameters)
    return _ ("_Get Parameters");
  if (ladle_options_have_kind (table->columns, LADLE_OPTION_FIELD))
    return _ ("_Get Fields");
  if (ladle_option_names_step (first))
    return _ ("_Get Steps");
  if (first->kind == LADLE_OPTION_CONNECTION)
    return _ ("_Get Connections");
  if (first->kind == LADLE_OPTION_DB_COLUMN && first[1].kind == LADLE_OPTION_END)
    return _ ("_Get Columns");
  if (ladle_options_find (table->columns, "variable") != NULL)
    return _ ("_Get Variables");
  if (g_str_has_prefix (table->path, "sheets/"))
    return _ ("_Get Sheet Names");
  return _ ("_Get Fields");
}

void
ladle_table_add_mapping (LadleControl *self, GtkWidget *bar)
{
  if (ladle_options_have_kind (self->option->columns, LADLE_OPTION_DB_COLUMN)
      && ladle_options_have_kind (self->option->columns, LADLE_OPTION_FIELD))
    ladle_table_add_button (self, bar, _ ("_Map…"), map_fields);
}

void
ladle_table_add_suggesting (LadleControl *self, GtkWidget *bar)
{
  if (self->option->suggest != NULL)
    ladle_table_add_button (self, bar, ladle_table_get_suggest_label (self), get_fields);
}
