/* relay PORT MICROSECONDS: joins each client of the listening socket on standard input to PORT on
 * loopback, and holds what passes for that long in each direction. */

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000LL
#define SLOTS 128 /* up to 8 MiB on the way, as in a TCP window */

static struct
{
  long long due;
  ssize_t size;
  char bytes[65536];
} slots[SLOTS];

static long long
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

/* The end of the stream travels as a slot without bytes. */
static void
carry (int from, int to, long long delay)
{
  unsigned first = 0, held = 0;

  setsockopt (to, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof (int));
  for (;;)
    {
      long long left = held > 0 ? slots[first].due - now () : SECOND;
      struct pollfd input = { held < SLOTS ? from : -1, POLLIN, 0 };

      if (left <= 0)
        {
          if (slots[first].size <= 0
              || send (to, slots[first].bytes, slots[first].size, MSG_NOSIGNAL) < 0)
            break;
          first = --held > 0 ? (first + 1) % SLOTS : 0;
        }
      else if (ppoll (&input, 1, &(struct timespec){ left / SECOND, left % SECOND }, NULL) > 0)
        {
          unsigned last = (first + held++) % SLOTS;

          slots[last].size = read (from, slots[last].bytes, sizeof slots[last].bytes);
          slots[last].due = now () + delay;
          if (slots[last].size <= 0)
            from = -1;
        }
    }
  shutdown (to, SHUT_WR);
}

static void
serve (int client, int port, long long delay)
{
  struct sockaddr_in address = { .sin_family = AF_INET,
                                 .sin_port = htons (port),
                                 .sin_addr = { htonl (INADDR_LOOPBACK) } };
  int server = socket (AF_INET, SOCK_STREAM, 0);

  if (connect (server, (struct sockaddr *) &address, sizeof address) < 0)
    return;
  if (fork () == 0)
    carry (client, server, delay);
  else
    carry (server, client, delay);
}

int
main (int argc, char **argv)
{
  int client;

  signal (SIGCHLD, SIG_IGN);
  prctl (PR_SET_TIMERSLACK, 1);
  while (argc == 3 && (client = accept (STDIN_FILENO, NULL, NULL)) >= 0)
    {
      if (fork () == 0)
        {
          serve (client, (int) strtol (argv[1], NULL, 10), strtoll (argv[2], NULL, 10) * 1000);
          return 0;
        }
      close (client);
    }
  return 1;
}
