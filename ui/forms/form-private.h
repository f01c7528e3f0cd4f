#pragma once

#include "model/settings-history.h"
#include "ui/forms/form.h"
#include "ui/grid/grid.h"
#include "ui/model/inspection.h"
#include "ui/widgets/source-view.h"

typedef struct _LadleControl LadleControl;

/* The widgets of one option. */
struct _LadleControl
{
  LadleForm *form;
  const LadleOption *option;
  GtkWidget *widget; /* all of it, which is hidden while the option does not apply */
  GtkWidget *input;  /* what takes the focus */
  GtkWidget *page;
  GtkWidget *help;    /* under it, or NULL */
  gboolean is_wanted; /* it is or was in use, so it is shown even if it is unsupported */
  void (*load) (LadleControl *self);
  /* These may be NULL. */
  void (*focus) (LadleControl *self);
  void (*commit) (LadleControl *self);
  void (*mark) (LadleControl *self, const char *message);
};

typedef enum
{
  LADLE_TYPING_NONE,
  LADLE_TYPING_WORD,
  LADLE_TYPING_SPACE,
  LADLE_TYPING_DELETION,
} LadleTyping;

typedef struct
{
  LadleSettingsHistory *history; /* NULL in an inner form */
  guint recording;
  gboolean is_users;  /* the change that is about to be recorded */
  LadleTyping typing; /* what the last key did */
  gboolean continues; /* the next change belongs to the last step */
  gboolean published_can_undo;
  gboolean published_can_redo;
} LadleFormUndo;

struct _LadleForm
{
  GtkBox parent_instance;

  LadleForm *outer;    /* the form that this one shows a row of, or NULL */
  LadleEditor *editor; /* or NULL */
  char *step;
  LadleSettings *settings;
  GPtrArray *controls;
  gboolean loading; /* so changes to widgets are not the user's */
  LadleFormUndo undo;

  GtkStack *pages;
  GtkLabel *status;
  GtkWidget *switcher;
  GtkWidget *placeholder; /* in place of the pages, if none has anything to show */
  GtkLabel *help;
  GtkToggleButton *all_help;

  LadleInspection *upstream; /* NULL until the incoming fields are known */
  gboolean offers_output;
  gboolean has_connected; /* the user has asked for fields, so servers may be asked again */
  GCancellable *cancellable;
  GCancellable *inspecting;  /* NULL unless that is under way */
  LadleCompletion *awaiting; /* weak: it lists what a server has not yet told */
};

/* form.c */
LadleForm *ladle_form_new_inner (LadleForm *outer, LadleSettings *settings);
void ladle_form_changed (LadleForm *self);
/* The name of the connection that its settings choose, or NULL. */
const char *ladle_form_get_connection (LadleForm *self);
/* Starts to find the incoming fields. */
void ladle_form_inspect (LadleForm *self);

/* NULL unless it shows the options of a step, or a row of those. */
const LadleDescriptor *ladle_form_get_descriptor (LadleForm *self);
/* For Enter in an entry. */
void ladle_form_activate (LadleForm *self);
/* That of its editor, if it has one. */
LadleContextScope ladle_form_enter_context (LadleForm *self);
/* NULL if that option has none. */
LadleControl *ladle_form_find_control (LadleForm *self, const char *key);
/* In a table, it puts the cursor in @row unless that is -1. @column may be NULL. */
void ladle_control_focus (LadleControl *self, int row, const LadleOption *column);
void ladle_form_publish_undo (LadleForm *self);

/* form-undo.c */
void ladle_form_start_undo (LadleForm *self);
void ladle_form_stop_undo (LadleForm *self);
/* Looks for changes once the present event has been dealt with. They become a step if any
 * @is_users. */
void ladle_form_queue_record (LadleForm *self, gboolean is_users);

/* form-browse.c. Each @option is a file or a folder, and may be a column. */
typedef void (*LadleBrowsedFunc) (gpointer user_data, const char *text);
/* Lets the user choose, starting at @present, which may be NULL, and gives what to write for it. */
void ladle_form_browse (LadleForm *self, const LadleOption *option, const char *present,
                        LadleBrowsedFunc func, gpointer user_data);
/* The local file that @text names, or NULL. */
GFile *ladle_form_locate (LadleForm *self, const LadleOption *option, const char *text);
/* What to write for @file. It may set the step's extension. If there is no way to write it, it says
 * so and gives NULL. */
char *ladle_form_take_file (LadleForm *self, const LadleOption *option, GFile *file);

/* form-code.c. Each @option may be a column. */
typedef enum
{
  LADLE_CODE_NONE,
  LADLE_CODE_FORMULA,
  LADLE_CODE_JAVA,
  LADLE_CODE_JAVASCRIPT,
  LADLE_CODE_SHELL,
  LADLE_CODE_SQL,
} LadleCodeLanguage;

LadleCodeLanguage ladle_form_get_language (LadleForm *self, const LadleOption *option);
/* The field @name, as it is written in @option. */
char *ladle_form_spell_field (LadleForm *self, const LadleOption *option, const char *name);
void ladle_form_complete_fields (LadleForm *self, const LadleOption *option,
                                 LadleCompleter *completer, const LadleCompleting *completing);
/* For a control whose input is a source view. */
void ladle_control_accept_fields_in_code (LadleControl *self);

/* form-expression.c. It does nothing unless the table has a column of expressions. */
void ladle_control_add_expression_editor (LadleControl *table);

/* form-text.c. For a LONG_TEXT. */
GtkWidget *ladle_form_make_code_view (LadleForm *self, const LadleOption *option);

/* form-pages.c */
void ladle_form_add_pages (LadleForm *self);
/* Shows the options, folds and pages that the settings call for. */
void ladle_form_update_pages (LadleForm *self);
/* Whether @option has a value that it does not have in @fresh, the settings of a new step or row.
 */
gboolean ladle_option_is_used (const LadleOption *option, const LadleSettings *settings,
                               const LadleSettings *fresh);
/* Turns to its page, and unfolds it. */
void ladle_control_reveal (LadleControl *self);
char *ladle_control_dup_label (const LadleControl *self);

/* form-help.c */
GtkWidget *ladle_form_make_help_bar (LadleForm *self);
void ladle_control_add_help (LadleControl *self);
/* Puts the help of @option, which may be a column or NULL, at the foot of the form. */
void ladle_form_show_help (LadleForm *self, const LadleOption *option);
gboolean ladle_form_shows_all_help (LadleForm *self);

/* Each makes the widgets of @self. form-entry.c, form-choice.c, form-text.c, form-table.c,
 * form-data.c and form-condition.c */
void ladle_control_make_entry (LadleControl *self);
void ladle_control_make_check (LadleControl *self);
void ladle_control_make_choice (LadleControl *self);
void ladle_control_make_text (LadleControl *self);
void ladle_control_make_table (LadleControl *self);
void ladle_control_make_data (LadleControl *self);
void ladle_control_make_condition (LadleControl *self);

/* form-tabs.c */
gboolean ladle_option_has_rich_rows (const LadleOption *option);
void ladle_control_make_tabs (LadleControl *self);
/* Returns the form that shows it. */
LadleForm *ladle_control_show_row (LadleControl *self, guint row);
/* form-script.c. Makes the input, and returns what is around it. */
GtkWidget *ladle_control_make_script_body (LadleControl *self, GtkWidget *heading);

/* form-entry.c */
void ladle_control_set_string (LadleControl *self, const char *text);
/* Sets a text that was not typed: it suggests nothing, and the cursor goes to what has changed. */
void ladle_entry_show_text (GtkWidget *entry, const char *text);
/* The arrow that goes after an entry. */
GtkWidget *ladle_suggestions_button_new (LadleCompletion *completion);
/* form-choice.c */
GtkWidget *ladle_drop_down_new (const char *label, const LadleChoice *choices);
/* form-table.c. The number of @column in the grid. For any other, or NULL, it is 0. */
guint ladle_control_find_column (const LadleControl *self, const LadleOption *column);
/* form-table-frame.c. The heading, the row commands and the frame around the grid in `input`.
 * Returns the bar. */
GtkWidget *ladle_control_frame_grid (LadleControl *self);

/* form-outline.c. Puts a sample's tree under a table, and its button in @bar. */
void ladle_control_add_outline (LadleControl *self, GtkWidget *bar);

/* form-suggestions.c. @owner holds @option: the form's settings, or a row of a table. */
gboolean ladle_option_has_suggestions (const LadleOption *option);
void ladle_form_suggest (LadleForm *self, const LadleSettings *owner, const LadleOption *option,
                         LadleCompletion *completion, gboolean variables);
/* Shows the suggestions that were awaited. */
void ladle_form_suggest_again (LadleForm *self);
void ladle_completion_add_fields (LadleCompletion *completion, const LadleSchema *fields);
/* The resolved value or an example, and the help. NULL if there is nothing to say. */
char *ladle_form_explain (LadleForm *self, const LadleSettings *owner, const LadleOption *option);

/* mapping-dialog.c */
void ladle_control_present_mapping (LadleControl *self, const LadleSchema *sources,
                                    const LadleSchema *targets);
