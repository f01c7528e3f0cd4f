#include "model/description.h"

#define MOST_CHOICES_LISTED 20

static void
append_translated (GString *text, const char *sentence)
{
  /* Translators: a sentence after another. Leave the space out if your language has none there. */
  g_string_append_printf (text, C_ ("next sentence", " %s"), sentence);
}

static void
append_choices (GString *text, const LadleChoice *choices)
{
  g_autoptr (GString) codes = g_string_new (NULL);
  g_autofree char *sentence = NULL;

  for (guint i = 0; choices[i].code != NULL; i++)
    {
      if (i == MOST_CHOICES_LISTED)
        return;
      g_string_append (codes, i > 0 ? ", " : "");
      g_string_append_printf (codes, choices[i].unsupported ? _ ("`%s` (unsupported)") : "`%s`",
                              choices[i].code);
    }
  sentence = g_strdup_printf (_ ("One of %s."), codes->str);
  append_translated (text, sentence);
}

static void
append_sentence (GString *text, gboolean applies, const char *sentence)
{
  if (applies)
    append_translated (text, _ (sentence));
}

static void
append_options (GString *text, const LadleOption *options, const char *indent)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->label == NULL || option->kind == LADLE_OPTION_PAGE
          || (option->flags & LADLE_OPTION_HIDDEN))
        continue;
      g_string_append_printf (text, "%s- ", indent);
      /* Translators: an option's label and its XML tag. */
      g_string_append_printf (text, _ ("%s (`%s`)."), _ (option->label), option->path);
      append_sentence (text, option->help != NULL, option->help);
      if (option->kind == LADLE_OPTION_CHOICE && option->choices != NULL)
        append_choices (text, option->choices);
      append_sentence (text, option->flags & LADLE_OPTION_VARIABLES, N_ ("Takes variables."));
      append_sentence (text, option->flags & LADLE_OPTION_UNSUPPORTED, N_ ("Unsupported."));
      g_string_append_c (text, '\n');
      if (option->kind == LADLE_OPTION_TABLE && *indent == '\0')
        append_options (text, option->columns, "  ");
    }
}

char *
ladle_descriptor_describe (const LadleDescriptor *self)
{
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "`%s`", self->id);
  if (self->chinese_name != NULL && !g_str_equal (self->chinese_name, _ (self->name)))
    g_string_append_printf (text, ", %s", self->chinese_name);
  /* Translators: the summary of a step, after its id. */
  g_string_append_printf (text, _ (". %s"), _ (self->summary));
  append_sentence (text, self->flags & LADLE_STEP_REJECTS, N_ ("It can have an error hop."));
  g_string_append (text, self->options->kind != LADLE_OPTION_END ? "\n\n" : "\n");
  append_options (text, self->options, "");
  return g_string_free (text, FALSE);
}
