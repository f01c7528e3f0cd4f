/* Prints docs/steps.md from the descriptors. */

#include <stdio.h>

#include "document/descriptor.h"

#define MOST_CHOICES_LISTED 20

static void
print_notes (const LadleOption *option)
{
  const LadleChoice *choices = option->kind == LADLE_OPTION_CHOICE ? option->choices : NULL;
  guint n_choices = 0;

  if (option->help != NULL)
    printf (" %s", option->help);
  while (choices != NULL && choices[n_choices].code != NULL)
    n_choices++;
  for (guint i = 0; n_choices <= MOST_CHOICES_LISTED && i < n_choices; i++)
    printf ("%s `%s`%s%s", i == 0 ? " One of" : "", choices[i].code,
            choices[i].unsupported ? " (unsupported)" : "", i + 1 < n_choices ? "," : ".");
  if (option->flags & LADLE_OPTION_VARIABLES)
    printf (" Takes variables.");
  if (option->flags & LADLE_OPTION_UNSUPPORTED)
    printf (" Unsupported.");
}

static void
print_options (const LadleOption *options, const char *indent)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->label == NULL || option->kind == LADLE_OPTION_PAGE
          || (option->flags & LADLE_OPTION_HIDDEN))
        continue;
      printf ("%s- %s (`%s`).", indent, option->label, option->path);
      print_notes (option);
      printf ("\n");
      if (option->kind == LADLE_OPTION_TABLE && *indent == '\0')
        print_options (option->columns, "  ");
    }
}

static void
print_step (const LadleDescriptor *step)
{
  printf ("\n### %s\n\n`%s`, %s. %s%s", step->name, step->id, step->chinese_name, step->summary,
          (step->flags & LADLE_STEP_REJECTS) ? " It can have an error hop." : "");
  if (step->execute == NULL)
    printf (" [Example](../tests/examples/%s.txt).", step->id);
  printf ("\n");
  if (step->options->kind != LADLE_OPTION_END)
    printf ("\n");
  print_options (step->options, "");
}

static void
print_all (const LadleDescriptor *const *descriptors, const char *prefix)
{
  for (LadleCategory category = 0; category < LADLE_N_CATEGORIES; category++)
    {
      guint n_steps = 0;

      for (const LadleDescriptor *const *step = descriptors; *step != NULL; step++)
        {
          if ((*step)->category != category)
            continue;
          if (n_steps++ == 0)
            printf ("\n## %s%s\n", prefix, ladle_category_get_label (category));
          print_step (*step);
        }
    }
}

int
main (void)
{
  printf (
      "# Steps and job entries\n\nEach with its Kettle id, its Chinese name and its options with their tags. This page is generated\nfrom the descriptors: `_build/tests/engine/describe-steps >docs/steps.md`.\n");
  print_all (ladle_steps, "");
  print_all (ladle_entries, "Job entries: ");
  return EXIT_SUCCESS;
}
