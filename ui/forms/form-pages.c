/* Puts a form's controls on pages, and decides which of them are shown. */

#include "ui/forms/form-private.h"
#include "ui/forms/option-list.h"

#define FOLD_KEY "ladle-fold"
#define CODE_STRETCH 3
#define ROOMY_COLUMN 120
#define ROOMY_CODE 360

static GtkExpander *
get_fold (GtkWidget *page)
{
  return g_object_get_data (G_OBJECT (page), FOLD_KEY);
}

static gboolean
is_rare (const LadleOption *option)
{
  return (option->flags & LADLE_OPTION_RARE) != 0;
}

/* It is so too where there is only one choice that works. */
static gboolean
is_unsupported (const LadleOption *option)
{
  guint n_supported = 0;
  guint n_choices = 0;

  if (option->flags & LADLE_OPTION_UNSUPPORTED)
    return TRUE;
  if (option->kind != LADLE_OPTION_CHOICE)
    return FALSE;
  for (; option->choices[n_choices].code != NULL; n_choices++)
    n_supported += !option->choices[n_choices].unsupported;
  return n_supported == 1 && n_choices > 1;
}

gboolean
ladle_option_is_used (const LadleOption *option, const LadleSettings *settings,
                      const LadleSettings *fresh)
{
  const char *key = option->path;
  const char *value = ladle_settings_get_string (settings, key);

  if (ladle_option_has_rows (option))
    return ladle_settings_get_n_rows (settings, key) > 0;
  if (option->kind == LADLE_OPTION_CONDITION)
    return ladle_settings_get_element (settings, key) != NULL;
  if (ladle_option_get_choices (option) != NULL
      && ladle_settings_find_choice (settings, key)->unsupported)
    return TRUE;
  if (value == NULL)
    return FALSE;
  if (option->kind == LADLE_OPTION_BOOLEAN)
    return ladle_settings_get_boolean (settings, key) != ladle_settings_get_boolean (fresh, key);
  if (ladle_option_get_choices (option) != NULL)
    return ladle_settings_find_choice (settings, key) != ladle_settings_find_choice (fresh, key);
  return !ladle_names_equal (value, ladle_settings_get_string (fresh, key));
}

static gboolean
is_offered (const LadleControl *control)
{
  if (is_unsupported (control->option) && !control->is_wanted)
    return FALSE;
  return ladle_settings_applies (control->form->settings, control->option);
}

/* Returns whether it has anything to show. */
static gboolean
update_page (LadleForm *self, GtkWidget *page)
{
  GtkExpander *fold = get_fold (page);
  gboolean has_usual = FALSE;
  gboolean has_rare = FALSE;

  /* The rare options of a page come after its others. */
  for (guint i = 0; i < self->controls->len; i++)
    {
      LadleControl *control = self->controls->pdata[i];
      gboolean is_shown = control->page == page && is_offered (control);

      if (control->page != page)
        continue;
      if (is_rare (control->option))
        {
          has_rare |= is_shown;
          is_shown = is_shown && (!has_usual || gtk_expander_get_expanded (fold));
        }
      else
        has_usual |= is_shown;
      gtk_widget_set_visible (control->widget, is_shown);
      if (control->help != NULL)
        gtk_widget_set_visible (control->help, is_shown && ladle_form_shows_all_help (self));
    }
  if (fold != NULL)
    gtk_widget_set_visible (GTK_WIDGET (fold), has_usual && has_rare);
  return has_usual || has_rare;
}

/* A rare option is unfolded when it comes into use, and the user may fold it again. */
static void
unfold_used (LadleForm *self)
{
  g_autoptr (LadleSettings)
      fresh = ladle_settings_new (ladle_settings_get_options (self->settings), NULL, NULL);

  for (guint i = 0; i < self->controls->len; i++)
    {
      LadleControl *control = self->controls->pdata[i];
      const LadleOption *option = control->option;

      if (control->is_wanted || !(is_rare (option) || is_unsupported (option)))
        continue;
      control->is_wanted = ladle_settings_applies (self->settings, option)
                           && ladle_option_is_used (option, self->settings, fresh);
      if (control->is_wanted && is_rare (option))
        gtk_expander_set_expanded (get_fold (control->page), TRUE);
    }
}

/* Lets the titles shorten in a narrow form. GTK makes a page's label anew whenever the page
 * changes. */
static void
loosen_switcher (GtkWidget *switcher)
{
  gtk_box_layout_set_homogeneous (GTK_BOX_LAYOUT (gtk_widget_get_layout_manager (switcher)), FALSE);
  for (GtkWidget *button = gtk_widget_get_first_child (switcher); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                             PANGO_ELLIPSIZE_END);
}

void
ladle_form_update_pages (LadleForm *self)
{
  GtkWidget *first = gtk_widget_get_first_child (GTK_WIDGET (self->pages));
  guint n_shown = 0;

  unfold_used (self);
  for (GtkWidget *page = first; page != NULL; page = gtk_widget_get_next_sibling (page))
    {
      gboolean is_shown = update_page (self, page);

      gtk_widget_set_visible (page, is_shown);
      n_shown += is_shown;
    }
  gtk_widget_set_visible (GTK_WIDGET (self->pages), n_shown > 0);
  gtk_widget_set_visible (self->placeholder, n_shown == 0);
  gtk_widget_set_visible (self->switcher, n_shown > 1);
  loosen_switcher (self->switcher);
}

void
ladle_control_reveal (LadleControl *self)
{
  self->is_wanted = TRUE;
  if (is_rare (self->option))
    gtk_expander_set_expanded (get_fold (self->page), TRUE);
  ladle_form_update_pages (self->form);
  if (gtk_widget_get_visible (self->page))
    gtk_stack_set_visible_child (self->form->pages, self->page);
}

char *
ladle_control_dup_label (const LadleControl *self)
{
  if (self->option->flags & LADLE_OPTION_UNSUPPORTED)
    return g_strdup_printf (_ ("%s (unsupported)"), _ (self->option->label));
  return g_strdup (_ (self->option->label));
}

static GtkWidget *
make_label (const LadleControl *control)
{
  g_autofree char *text = ladle_control_dup_label (control);

  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                       "max-width-chars", 20, NULL);
}

static int
count_usual_columns (const LadleOption *table)
{
  int count = 0;

  for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
    count += !(column->flags
               & (LADLE_OPTION_HIDDEN | LADLE_OPTION_RARE | LADLE_OPTION_UNSUPPORTED));
  return count;
}

/* Puts it above the buttons, so that two narrow tables fit side by side in a panel. */
static void
raise_heading (LadleControl *table)
{
  GtkWidget *bar = gtk_widget_get_first_child (table->widget);
  g_autoptr (GtkWidget) heading = g_object_ref (gtk_widget_get_first_child (bar));

  gtk_box_remove (GTK_BOX (bar), heading);
  gtk_box_prepend (GTK_BOX (table->widget), heading);
}

static LadleOptionItem
make_widgets (LadleControl *control)
{
  const LadleOption *option = control->option;
  LadleOptionItem item = { .is_wide = TRUE, .roomy_width = ROOMY_CODE, .stretch = 1 };

  switch (option->kind)
    {
    case LADLE_OPTION_BOOLEAN:
      ladle_control_make_check (control);
      item = (LadleOptionItem){ 0 };
      break;
    case LADLE_OPTION_LONG_TEXT:
      ladle_control_make_text (control);
      break;
    case LADLE_OPTION_SQL:
    case LADLE_OPTION_SCRIPT:
      ladle_control_make_text (control);
      item.stretch = CODE_STRETCH;
      break;
    case LADLE_OPTION_TABLE:
      if (ladle_option_has_rich_rows (option))
        {
          ladle_control_make_tabs (control);
          item.stretch = CODE_STRETCH;
        }
      else
        {
          ladle_control_make_table (control);
          ladle_control_add_expression_editor (control);
          item.roomy_width = ROOMY_COLUMN * count_usual_columns (option);
          if (item.roomy_width < ROOMY_CODE
              && ((option[0].flags | option[1].flags) & LADLE_OPTION_BESIDE))
            raise_heading (control);
        }
      break;
    case LADLE_OPTION_GRID:
      ladle_control_make_data (control);
      item.stretch = CODE_STRETCH;
      break;
    case LADLE_OPTION_CONDITION:
      ladle_control_make_condition (control);
      /* Brackets within brackets need any width. */
      g_object_set (control->page, "hscrollbar-policy", GTK_POLICY_AUTOMATIC,
                    "propagate-natural-width", TRUE, NULL);
      item = (LadleOptionItem){ 0 };
      break;
    default:
      if (ladle_option_get_choices (option) != NULL)
        ladle_control_make_choice (control);
      else
        ladle_control_make_entry (control);
      gtk_widget_set_valign (control->widget, GTK_ALIGN_CENTER);
      item = (LadleOptionItem){ .label = make_label (control) };
    }
  item.body = control->widget;
  return item;
}

static void
add_control (LadleForm *self, GtkWidget *page, LadleOptionList *list, const LadleOption *option,
             gboolean is_beside)
{
  LadleControl *control = g_memdup2 (
      &(LadleControl){ .form = self, .option = option, .page = page }, sizeof *control);
  LadleOptionItem item = make_widgets (control);

  gtk_widget_set_name (control->input, option->path);
  ladle_widget_set_label (control->input, _ (option->label));
  ladle_control_add_help (control);
  item.help = control->help;
  item.is_beside = is_beside;
  ladle_option_list_append (list, &item);
  g_ptr_array_add (self->controls, control);
}

static gboolean
ends_page (const LadleOption *option)
{
  return option->kind == LADLE_OPTION_END || option->kind == LADLE_OPTION_PAGE;
}

/* Shows what has been unfolded, by scrolling the fold to the top as far as the page allows. */
static gboolean
scroll_to_fold (GtkWidget *fold, GdkFrameClock *clock, gpointer unused)
{
  GtkWidget *page = gtk_widget_get_ancestor (fold, GTK_TYPE_SCROLLED_WINDOW);
  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (page));
  GtkAllocation area;

  gtk_widget_get_allocation (fold, &area);
  gtk_adjustment_set_value (position, area.y);
  return G_SOURCE_REMOVE;
}

/* Ticks come before a frame's layout, so the new sizes are there by the second. */
static gboolean
await_layout (GtkWidget *fold, GdkFrameClock *clock, gpointer unused)
{
  gtk_widget_add_tick_callback (fold, scroll_to_fold, NULL, NULL);
  return G_SOURCE_REMOVE;
}

static void
on_fold_toggled (LadleForm *self, GParamSpec *pspec, GtkWidget *fold)
{
  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (self->pages)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    update_page (self, page);
  if (gtk_widget_has_focus (fold) && gtk_expander_get_expanded (GTK_EXPANDER (fold)))
    gtk_widget_add_tick_callback (fold, await_layout, NULL, NULL);
}

static void
add_fold (LadleForm *self, GtkWidget *page, LadleOptionList *list)
{
  /* The step's own fold is near that of its script. */
  gboolean is_script = self->outer != NULL
                       && ladle_options_have_kind (ladle_settings_get_options (self->settings),
                                                   LADLE_OPTION_SCRIPT);
  const char *label = is_script ? _ ("Script Options") : _ ("More Options");
  GtkWidget *fold = g_object_new (GTK_TYPE_EXPANDER, "label", label, "halign", GTK_ALIGN_START,
                                  NULL);

  gtk_widget_add_css_class (fold, "more-options");
  ladle_widget_set_label (fold, label);
  g_object_set_data (G_OBJECT (page), FOLD_KEY, fold);
  ladle_connect (fold, "notify::expanded", on_fold_toggled, self);
  ladle_option_list_append (
      list, &(LadleOptionItem){ .body = fold, .is_wide = TRUE, .starts_section = TRUE });
}

/* Adds the options from @first to the end of its page that are rare, or those that are not. */
static void
add_controls (LadleForm *self, GtkWidget *page, LadleOptionList *list, const LadleOption *first,
              gboolean rare)
{
  gboolean has_neighbour = FALSE;

  for (const LadleOption *option = first; !ends_page (option); option++)
    {
      if (option->flags & LADLE_OPTION_HIDDEN)
        continue;
      if (is_rare (option) == rare)
        {
          if (rare && get_fold (page) == NULL)
            add_fold (self, page, list);
          add_control (self, page, list, option,
                       has_neighbour && (option->flags & LADLE_OPTION_BESIDE));
        }
      has_neighbour = is_rare (option) == rare;
    }
}

static void
add_page (LadleForm *self, const char *title, const LadleOption *first)
{
  GtkWidget *list = ladle_option_list_new ();
  GtkWidget *page = ladle_scrolled_new (list);

  g_object_set (page, "hscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                "max-content-height", 520, NULL);
  gtk_widget_add_css_class (page, "form-page");
  g_object_set (gtk_widget_get_parent (list), "scroll-to-focus", TRUE, NULL);
  if (self->outer == NULL)
    ladle_widget_set_margin (list, 12);
  else
    g_object_set (page, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
  add_controls (self, page, LADLE_OPTION_LIST (list), first, FALSE);
  add_controls (self, page, LADLE_OPTION_LIST (list), first, TRUE);
  gtk_stack_add_titled (self->pages, page, title, _ (title));
}

void
ladle_form_add_pages (LadleForm *self)
{
  const LadleOption *options = ladle_settings_get_options (self->settings);

  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    if (option->kind == LADLE_OPTION_PAGE)
      add_page (self, option->label, option + 1);
    else if (option == options)
      add_page (self, N_ ("General"), option);
}

const char *
ladle_form_get_page (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), NULL);

  return gtk_stack_get_visible_child_name (self->pages);
}

void
ladle_form_show_page (LadleForm *self, const char *name)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  GtkWidget *page = name != NULL ? gtk_stack_get_child_by_name (self->pages, name) : NULL;

  if (page != NULL && gtk_widget_get_visible (page))
    gtk_stack_set_visible_child (self->pages, page);
}
