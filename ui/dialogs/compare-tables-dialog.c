/* Compare Tables: the choice of two tables and a key, and then their differences. */

#include "ui/dialogs/assistant.h"
#include "ui/dialogs/database-chooser.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/differences-view.h"
#include "ui/manual/manual.h"
#include "ui/widgets/searched-drop-down.h"

typedef struct
{
  LadleDatabaseChooser *database;
  GtkDropDown *drop_down;
  GPtrArray *tables; /* as the server listed them. The drop-down has "None", these and the views */
  GPtrArray *views;
  /* The table to select when there is a new list. These are interned, and may be NULL. */
  const char *wanted_schema;
  const char *wanted_name;
  char *title; /* of the table that is being compared */
} Side;

G_DECLARE_FINAL_TYPE (LadleCompareAssistant, ladle_compare_assistant, LADLE, COMPARE_ASSISTANT,
                      LadleAssistant)

struct _LadleCompareAssistant
{
  LadleAssistant parent_instance;

  GtkWidget *first_page;
  Side sides[LADLE_N_SIDES];
  gboolean is_updating;

  AdwPreferencesGroup *key_group;
  GtkFlowBox *key_box;
  char *key_offer; /* tells whether the checks must be made anew */
};

G_DEFINE_FINAL_TYPE (LadleCompareAssistant, ladle_compare_assistant, LADLE_TYPE_ASSISTANT)

static const LadleCatalogEntry *
get_entry (const Side *side, guint position)
{
  if (side->tables == NULL || position == 0 || position > side->tables->len + side->views->len)
    return NULL;
  if (position <= side->tables->len)
    return side->tables->pdata[position - 1];
  return side->views->pdata[position - 1 - side->tables->len];
}

static const LadleCatalogEntry *
get_table (const Side *side)
{
  return get_entry (side, gtk_drop_down_get_selected (side->drop_down));
}

static GStrv
list_key (LadleCompareAssistant *self)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  GtkFlowBoxChild *child;

  for (int i = 0; (child = gtk_flow_box_get_child_at_index (self->key_box, i)) != NULL; i++)
    {
      GtkCheckButton *check = GTK_CHECK_BUTTON (gtk_flow_box_child_get_child (child));

      if (gtk_check_button_get_active (check))
        g_strv_builder_add (names, gtk_check_button_get_label (check));
    }
  return g_strv_builder_end (names);
}

/* Comparing */

/* It owns what its request borrows, but for interned strings. */
typedef struct
{
  LadleComparisonRequest request;
  GStrv key;
  LadleProgress *progress;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
    ladle_element_unref (job->request.tables[side].connection);
  ladle_variables_unref (job->request.variables);
  g_strfreev (job->key);
  g_free (job);
}

static void
tell_progress (guint64 n_read, guint64 n_compared, gpointer data)
{
  const Job *job = data;
  g_autofree char *number = g_strdup_printf ("%'" G_GUINT64_FORMAT, n_read);

  ladle_progress_set (
      job->progress, n_compared > 0 ? (double) n_compared / (double) n_read : -1,
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s row read", "%s rows read", n_read),
                       number));
}

static gpointer
compare (gpointer data, LadleProgress *progress, GCancellable *cancellable, GError **error)
{
  Job *job = data;

  job->progress = progress;
  return ladle_compare_tables (&job->request, cancellable, error);
}

static char *
dup_title (const Side *side)
{
  GtkStringObject *table = gtk_drop_down_get_selected_item (side->drop_down);

  /* Translators: a table and its connection. */
  return g_strdup_printf (_ ("%s in “%s”"), gtk_string_object_get_string (table),
                          ladle_database_chooser_get_name (side->database));
}

static void
show_differences (LadleAssistant *assistant, gpointer comparison)
{
  LadleCompareAssistant *self = LADLE_COMPARE_ASSISTANT (assistant);
  const char *titles[] = { self->sides[LADLE_FIRST].title, self->sides[LADLE_SECOND].title };
  GtkWidget *view = ladle_differences_view_new (comparison, titles);

  ladle_assistant_push (assistant,
                        &(LadleAssistantPage){ .content = view, .subtitle = _ ("Differences") });
}

static Job *
make_job (LadleCompareAssistant *self)
{
  LadleEditor *editor = ladle_assistant_get_editor (LADLE_ASSISTANT (self));
  Job *job = g_new0 (Job, 1);

  job->key = list_key (self);
  job->request = (LadleComparisonRequest){
    .variables = ladle_variables_ref (ladle_editor_get_variables (editor)),
    .key = (const char *const *) job->key,
    .most_kept = LADLE_MOST_DIFFERENCES,
    .progress = tell_progress,
    .progress_data = job,
  };
  for (LadleSide i = 0; i < LADLE_N_SIDES; i++)
    {
      Side *side = &self->sides[i];

      g_free (side->title);
      side->title = dup_title (side);

      job->request.tables[i] = (LadleComparedTable){
        .connection = ladle_element_ref (ladle_database_chooser_get_connection (side->database)),
        .schema = g_intern_string (get_table (side)->detail),
        .name = g_intern_string (get_table (side)->name),
      };
    }
  return job;
}

static void
start_comparing (LadleAssistant *self)
{
  LadleAssistantWork work = {
    .title = _ ("Comparing the Tables"),
    .failure = _ ("The Tables Were Not Compared"),
    .func = compare,
    .data = make_job (LADLE_COMPARE_ASSISTANT (self)),
    .free_data = free_job,
    .free_result = (GDestroyNotify) ladle_comparison_free,
    .done = show_differences,
  };

  ladle_assistant_run (self, &work);
}

/* The key */

static void
check_page (LadleCompareAssistant *self)
{
  g_auto (GStrv) key = list_key (self);

  ladle_assistant_set_ready (LADLE_ASSISTANT (self), self->first_page, key[0] != NULL);
}

static const LadleListing *
list_parts (LadleCompareAssistant *self, LadleSide side, LadleCatalogKind kind)
{
  const LadleCatalogEntry *table = get_table (&self->sides[side]);

  return ladle_editor_list (ladle_assistant_get_editor (LADLE_ASSISTANT (self)),
                            ladle_database_chooser_get_name (self->sides[side].database), kind,
                            table->detail, table->name);
}

static gboolean
has_name (const GPtrArray *entries, const char *name)
{
  for (guint i = 0; i < entries->len; i++)
    if (ladle_names_equal (((LadleCatalogEntry *) entries->pdata[i])->name, name))
      return TRUE;
  return FALSE;
}

static gboolean
is_shared_key (const GPtrArray *key, const GPtrArray *other_columns)
{
  for (guint i = 0; i < key->len; i++)
    if (!has_name (other_columns, ((LadleCatalogEntry *) key->pdata[i])->name))
      return FALSE;
  return key->len > 0;
}

static void
clear_key (LadleCompareAssistant *self, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);
  GtkFlowBoxChild *child;

  adw_preferences_group_set_description (self->key_group, markup);
  g_clear_pointer (&self->key_offer, g_free);
  while ((child = gtk_flow_box_get_child_at_index (self->key_box, 0)) != NULL)
    gtk_flow_box_remove (self->key_box, GTK_WIDGET (child));
  gtk_widget_hide (GTK_WIDGET (self->key_box));
}

static void
add_key_checks (LadleCompareAssistant *self, GPtrArray *const *columns, const GPtrArray *key)
{
  for (guint i = 0; i < columns[LADLE_FIRST]->len; i++)
    {
      const char *name = ((LadleCatalogEntry *) columns[LADLE_FIRST]->pdata[i])->name;
      GtkWidget *check;

      if (!has_name (columns[LADLE_SECOND], name))
        continue;
      check = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", name, "active",
                            key != NULL && has_name (key, name), NULL);
      ladle_connect (check, "toggled", check_page, self);
      gtk_flow_box_append (self->key_box, g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", check,
                                                        "focusable", FALSE, NULL));
      gtk_widget_show (GTK_WIDGET (self->key_box));
    }
  if (!gtk_widget_get_visible (GTK_WIDGET (self->key_box)))
    clear_key (self, _ ("The tables have no column of the same name."));
}

static void
offer_key (LadleCompareAssistant *self)
{
  GPtrArray *columns[LADLE_N_SIDES];
  GPtrArray *keys[LADLE_N_SIDES];
  g_autofree char *offer = NULL;
  const GPtrArray *key = NULL;

  for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
    {
      const LadleListing *listed_columns = list_parts (self, side, LADLE_CATALOG_COLUMNS);
      const LadleListing *listed_key = list_parts (self, side, LADLE_CATALOG_PRIMARY_KEY);
      const char *problem = listed_columns->problem != NULL ? listed_columns->problem
                                                            : listed_key->problem;

      columns[side] = listed_columns->entries;
      keys[side] = listed_key->entries;
      if (columns[side] == NULL || keys[side] == NULL)
        {
          clear_key (self, problem != NULL ? problem : _ ("Loading…"));
          return;
        }
    }
  offer = g_strdup_printf ("%p %p", (gpointer) columns[LADLE_FIRST],
                           (gpointer) columns[LADLE_SECOND]);
  if (g_strcmp0 (offer, self->key_offer) == 0)
    return;
  if (is_shared_key (keys[LADLE_FIRST], columns[LADLE_SECOND]))
    key = keys[LADLE_FIRST];
  else if (is_shared_key (keys[LADLE_SECOND], columns[LADLE_FIRST]))
    key = keys[LADLE_SECOND];
  clear_key (self,
             key != NULL
                 ? _ ("Rows are paired by these columns. At first they are the primary key.")
                 : _ ("The tables share no primary key. Choose the columns that identify a row"));
  self->key_offer = g_steal_pointer (&offer);
  add_key_checks (self, columns, key);
}

/* The tables */

/* The closest match counts. A table is most often compared with its copy, whose name may be in
 * another letter case or schema. */
static void
select_table (Side *side, const char *schema, const char *name)
{
  const LadleCatalogEntry *entry;
  guint found = 0;
  int best = -1;

  for (guint position = 1; name != NULL && (entry = get_entry (side, position)) != NULL; position++)
    {
      int likeness = 2 * g_str_equal (entry->name, name) + (g_strcmp0 (entry->detail, schema) == 0);

      if (ladle_names_equal (entry->name, name) && likeness > best)
        {
          found = position;
          best = likeness;
        }
    }
  gtk_drop_down_set_selected (side->drop_down, found);
}

static void
follow_first_side (LadleCompareAssistant *self)
{
  const LadleCatalogEntry *table = get_table (&self->sides[LADLE_FIRST]);
  const char *first = ladle_database_chooser_get_name (self->sides[LADLE_FIRST].database);
  const char *second = ladle_database_chooser_get_name (self->sides[LADLE_SECOND].database);

  /* On one connection, it would be compared with itself. */
  if (table != NULL && first != second)
    select_table (&self->sides[LADLE_SECOND], table->detail, table->name);
}

static void
clear_side (Side *side)
{
  g_clear_pointer (&side->tables, g_ptr_array_unref);
  g_clear_pointer (&side->views, g_ptr_array_unref);
}

/* Returns whether there is a new list. */
static gboolean
offer_tables (Side *side)
{
  GPtrArray *tables = ladle_database_chooser_list (side->database, LADLE_CATALOG_TABLES);
  GPtrArray *views = ladle_database_chooser_list (side->database, LADLE_CATALOG_VIEWS);
  g_autoptr (GtkStringList) names = NULL;

  if (views == NULL)
    tables = NULL;
  gtk_widget_set_sensitive (
      gtk_widget_get_ancestor (GTK_WIDGET (side->drop_down), ADW_TYPE_ACTION_ROW), tables != NULL);
  if (tables == side->tables)
    return FALSE;
  if (get_table (side) != NULL)
    {
      side->wanted_schema = g_intern_string (get_table (side)->detail);
      side->wanted_name = g_intern_string (get_table (side)->name);
    }
  clear_side (side);
  names = gtk_string_list_new ((const char *[]){ _ ("None"), NULL });
  if (tables != NULL)
    {
      g_auto (GStrv) titles = ladle_dup_table_titles (tables, views);

      side->tables = g_ptr_array_ref (tables);
      side->views = g_ptr_array_ref (views);
      gtk_string_list_splice (names, 1, 0, (const char *const *) titles);
    }
  gtk_drop_down_set_model (side->drop_down, G_LIST_MODEL (names));
  select_table (side, side->wanted_schema, side->wanted_name);
  return tables != NULL;
}

static void
update (LadleCompareAssistant *self)
{
  Side *first = &self->sides[LADLE_FIRST];
  Side *second = &self->sides[LADLE_SECOND];

  if (self->is_updating)
    return;
  self->is_updating = TRUE;
  offer_tables (first);
  if (offer_tables (second) && get_table (second) == NULL)
    follow_first_side (self);
  self->is_updating = FALSE;

  if (get_table (first) != NULL && get_table (second) != NULL)
    offer_key (self);
  else
    clear_key (self, _ ("Choose two tables. Their columns are matched by name."));
  check_page (self);
}

static void
on_first_selected (LadleCompareAssistant *self)
{
  if (!self->is_updating)
    follow_first_side (self);
  update (self);
}

static GtkWidget *
make_side (LadleCompareAssistant *self, LadleSide index, const char *connection, const char *schema)
{
  Side *side = &self->sides[index];
  GtkStringList *names = gtk_string_list_new ((const char *[]){ _ ("None"), NULL });
  GtkWidget *drop_down = gtk_drop_down_new (
      G_LIST_MODEL (names), gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string"));
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("Table"), "activatable-widget",
                                    drop_down, NULL);

  side->database = ladle_database_chooser_new (
      ladle_assistant_get_editor (LADLE_ASSISTANT (self)),
      index == LADLE_FIRST ? _ ("First Table") : _ ("Second Table"), connection);
  side->drop_down = GTK_DROP_DOWN (drop_down);
  ladle_drop_down_enable_search (side->drop_down);
  gtk_widget_set_valign (drop_down, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, drop_down);
  ladle_database_chooser_offer_schemas (side->database, schema);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (side->database), GTK_WIDGET (row));
  ladle_connect (side->database, "changed", update, self);
  ladle_watch (drop_down, index == LADLE_FIRST ? on_first_selected : update, self, "selected");
  return GTK_WIDGET (side->database);
}

static void
ladle_compare_assistant_finalize (GObject *object)
{
  LadleCompareAssistant *self = LADLE_COMPARE_ASSISTANT (object);

  for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
    {
      clear_side (&self->sides[side]);
      g_free (self->sides[side].title);
    }
  g_free (self->key_offer);
  G_OBJECT_CLASS (ladle_compare_assistant_parent_class)->finalize (object);
}

static void
ladle_compare_assistant_class_init (LadleCompareAssistantClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_compare_assistant_finalize;
}

static void
ladle_compare_assistant_init (LadleCompareAssistant *self)
{
  self->key_group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", C_ ("database", "Key"),
                                  NULL);
  self->key_box = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                "max-children-per-line", 5, NULL);
  gtk_widget_set_css_classes (GTK_WIDGET (self->key_box),
                              (const char *[]){ "card", "key-columns", NULL });
  ladle_widget_set_label (self->key_box, C_ ("database", "Key"));
  adw_preferences_group_add (self->key_group, GTK_WIDGET (self->key_box));
  ladle_widget_set_help (GTK_WIDGET (self), "synchronising.md#compare-tables");
}

void
ladle_present_compare_tables (LadleEditor *editor, GtkWidget *parent, const char *connection,
                              const char *schema, const char *table)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  LadleCompareAssistant *self = ladle_assistant_new (ladle_compare_assistant_get_type (), editor,
                                                     parent, _ ("Compare Tables"));
  GtkGrid *grid;

  self->sides[LADLE_FIRST].wanted_name = g_intern_string (table);
  self->first_page = ladle_assistant_make_columns (&grid);
  gtk_grid_attach (grid, make_side (self, LADLE_FIRST, connection, schema), 0, 0, 1, 1);
  gtk_grid_attach (grid, make_side (self, LADLE_SECOND, NULL, NULL), 1, 0, 1, 1);
  gtk_grid_attach (grid, GTK_WIDGET (self->key_group), 0, 1, 2, 1);
  update (self);
  ladle_assistant_push (LADLE_ASSISTANT (self),
                        &(LadleAssistantPage){ .content = self->first_page,
                                               .subtitle = _ ("Tables and Key"),
                                               .verb = _ ("C_ompare"),
                                               .go_on = start_comparing });
  gtk_widget_grab_focus (
      GTK_WIDGET (self->sides[table == NULL ? LADLE_FIRST : LADLE_SECOND].database));
  gtk_window_present (GTK_WINDOW (self));
}
