#include "config.h"

#include "net/listing.h"

#include <glib/gi18n-lib.h>

#include "value/value.h"

#define ARROW " -> "

#define MODE "[-rwxsStTlL]{9}\\S?"
#define DAY "\\d\\d?(?:\\.|日|일)?"
#define KNOWN_MONTH "(?:(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|\\d\\d?(?:月|월))"
#define ANY_MONTH "[^\\s\\d]\\S*"
#define CLOCK "\\d\\d?:\\d\\d(?::\\d\\d)?"
/* A year is padded to the width of a time, mostly on its left. After that comes one space, and any
 * further ones belong to the name. */
#define CLOCK_OR_YEAR "(?: +" CLOCK "| \\d{4} ?| +\\d{4}年?)"
#define ISO_DATE "\\d{4}-\\d\\d-\\d\\d " CLOCK "(?:\\.\\d+ [-+]\\d{4})?"
#define DATE(month) "(?:(?:" month " +" DAY "|" DAY " +" month ")" CLOCK_OR_YEAR "|" ISO_DATE ")"
/* Owners may have spaces and digits, and names may look like anything, so the columns cannot be
 * counted. The name follows the first size that has a whole date after it. */
#define UNIX_LINE(owners, date) "^[-l]" MODE owners " (?<size>\\d+) +" date " (?<name>.+)$"
#define DOS_DATE "^\\d{2,4}[-/.]\\d\\d[-/.]\\d{2,4} +" CLOCK "(?: ?[AaPp][Mm])? +"
#define NOT_A_FILE \
  "^[dbcpsD]" MODE "\\s|^(?:total|总用量|总计|總計) [\\d.,]+\\w?$|" DOS_DATE \
  "<(?:DIR|JUNCTION|SYMLINKD)> "

/* The first that matches is right. */
static const char *const file_lines[] = {
  UNIX_LINE (" *\\d+ +\\S.*?", DATE (KNOWN_MONTH)),
  UNIX_LINE (".*?", DATE (KNOWN_MONTH)),
  UNIX_LINE (" *\\d+ +\\S.*?", DATE (ANY_MONTH)),
  UNIX_LINE (" *\\d+ +\\S.*?", "\\d\\d? +" DAY CLOCK_OR_YEAR),
  DOS_DATE "\\d[\\d,]* (?<name>.+)$",
};

typedef struct
{
  GPtrArray *files;
  GRegex *not_a_file;
  GRegex *file_lines[G_N_ELEMENTS (file_lines)];
} Parser;

static void
free_file (gpointer data)
{
  LadleListedFile *file = data;

  g_free (file->name);
  g_free (file);
}

static gboolean
add_file (Parser *self, const char *name, gboolean may_be_folder)
{
  LadleListedFile file = { .may_be_folder = may_be_folder };

  if (g_str_equal (name, ".") || g_str_equal (name, ".."))
    return may_be_folder;
  /* A name with a folder in it would be saved somewhere else. */
  if (*name == '\0' || strchr (name, '/') != NULL)
    return FALSE;
  file.name = g_strdup (name);
  g_ptr_array_add (self->files, g_memdup2 (&file, sizeof file));
  return TRUE;
}

/* "type=file;size=1024; name" */
static gboolean
parse_facts (Parser *self, const char *line)
{
  const char *end = *line == ' ' ? line : strstr (line, "; ");
  g_autofree char *lowered = NULL;
  g_auto (GStrv) list = NULL;
  const char *const *facts;

  if (end == NULL)
    return FALSE;
  lowered = g_ascii_strdown (line, end - line);
  list = g_strsplit (lowered, ";", -1);
  facts = (const char *const *) list;
  if (g_strv_contains (facts, "type=dir") || g_strv_contains (facts, "type=cdir")
      || g_strv_contains (facts, "type=pdir"))
    return TRUE;
  return add_file (self, strchr (end, ' ') + 1, !g_strv_contains (facts, "type=file"));
}

/* Either side of "name -> target" may have an arrow too. The @size of a link is its target's
 * length. */
static gboolean
cut_target (char *name, guint64 size)
{
  char *first = strstr (name, ARROW);

  if (first == NULL)
    return TRUE;
  if (strstr (first + 1, ARROW) == NULL)
    {
      *first = '\0';
      return TRUE;
    }
  for (char *arrow = first; arrow != NULL; arrow = strstr (arrow + 1, ARROW))
    if (strlen (arrow + strlen (ARROW)) == size)
      {
        *arrow = '\0';
        return TRUE;
      }
  return FALSE;
}

static gboolean
parse_long (Parser *self, const char *line)
{
  if (g_regex_match (self->not_a_file, line, 0, NULL))
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (file_lines); i++)
    {
      g_autoptr (GMatchInfo) match = NULL;
      g_autofree char *name = NULL;
      g_autofree char *size = NULL;

      if (!g_regex_match (self->file_lines[i], line, 0, &match))
        continue;
      name = g_match_info_fetch_named (match, "name");
      if (*line != 'l')
        return add_file (self, name, FALSE);
      size = g_match_info_fetch_named (match, "size");
      return cut_target (name, g_ascii_strtoull (size, NULL, 10)) && add_file (self, name, TRUE);
    }
  return FALSE;
}

static gboolean
parse_line (Parser *self, const char *line, LadleListingFormat format)
{
  if (*line == '\0')
    return TRUE;
  if (format == LADLE_LISTING_NAMES)
    return add_file (self, line, TRUE);
  return format == LADLE_LISTING_FACTS ? parse_facts (self, line) : parse_long (self, line);
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(LadleListedFile *const *) a)->name, (*(LadleListedFile *const *) b)->name);
}

static GRegex *
compile (const char *pattern)
{
  return g_regex_new (pattern, G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

GPtrArray *
ladle_listing_parse (const char *text, LadleListingFormat format, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (free_file);
  g_auto (GStrv) lines = g_strsplit_set (text, "\n", -1);
  Parser parser = { .files = files, .not_a_file = compile (NOT_A_FILE) };
  char **line = lines;

  for (gsize i = 0; i < G_N_ELEMENTS (file_lines); i++)
    parser.file_lines[i] = compile (file_lines[i]);
  while (*line != NULL && parse_line (&parser, *line, format))
    line++;
  for (gsize i = 0; i < G_N_ELEMENTS (file_lines); i++)
    g_regex_unref (parser.file_lines[i]);
  g_regex_unref (parser.not_a_file);
  if (*line != NULL)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_MALFORMED,
                   _ ("“%s” is not a line of a list of files"), *line);
      return NULL;
    }
  g_ptr_array_sort (files, compare_files);
  return g_steal_pointer (&files);
}
