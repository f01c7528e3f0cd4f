/* GLib is not built with ThreadSanitizer, which so cannot see its locks and reference counts. These
 * stand in front of GLib's functions and tell it the order that they make. */

#include <dlfcn.h>
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) ((__typeof__ (&(name))) find_real (&real, #name))

static gpointer
find_real (gpointer *real, const char *name)
{
  if (__atomic_load_n (real, __ATOMIC_RELAXED) == NULL)
    __atomic_store_n (real, dlsym (RTLD_NEXT, name), __ATOMIC_RELAXED);
  return __atomic_load_n (real, __ATOMIC_RELAXED);
}

void
g_mutex_lock (GMutex *mutex)
{
  static gpointer real;

  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  static gpointer real;

  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  static gpointer real;

  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  static gpointer real;
  gboolean signalled;

  __tsan_release (mutex);
  signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

gboolean
g_atomic_ref_count_dec (gatomicrefcount *count)
{
  return __atomic_sub_fetch (count, 1, __ATOMIC_ACQ_REL) == 0;
}

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  GDestroyNotify clear = clear_box;

  __tsan_acquire (box);
  if (clear != NULL)
    clear (box);
}

void
g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear)
{
  static gpointer real;

  __tsan_release (box);
  clear_box = clear;
  REAL (g_atomic_rc_box_release_full) (box, acquire_and_clear);
}

gpointer
g_once_impl (GOnce *once, GThreadFunc func, gpointer data)
{
  static GRecMutex lock;

  g_rec_mutex_lock (&lock);
  if (once->status != G_ONCE_STATUS_READY)
    {
      once->retval = func (data);
      __atomic_store_n (&once->status, G_ONCE_STATUS_READY, __ATOMIC_RELEASE);
    }
  g_rec_mutex_unlock (&lock);
  return once->retval;
}

#define TASK_FUNC_KEY "ladle-task-func"

static void
acquire_and_work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GTaskThreadFunc func = (GTaskThreadFunc) g_object_get_data (G_OBJECT (task), TASK_FUNC_KEY);

  __tsan_acquire (task);
  func (task, source, data, cancellable);
  __tsan_release (task);
}

void
g_task_run_in_thread (GTask *task, GTaskThreadFunc func)
{
  static gpointer real;

  g_object_set_data (G_OBJECT (task), TASK_FUNC_KEY, (gpointer) func);
  __tsan_release (task);
  REAL (g_task_run_in_thread) (task, acquire_and_work);
}

gboolean
g_task_get_completed (GTask *task)
{
  static gpointer real;
  gboolean is_completed = REAL (g_task_get_completed) (task);

  if (is_completed)
    __tsan_acquire (task);
  return is_completed;
}
