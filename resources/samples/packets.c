/* A packet filter. Nearly all of its traffic is ordinary, so most of its branches go one way. */
#include <stdint.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))

enum { URGENT = 1, FRAGMENT = 2, ENCRYPTED = 4, TRACED = 8, COMPRESSED = 16 };
enum { DATA, ACK, PING, KINDS };
enum { PAYLOAD = 24, PACKETS = 2000000 };

struct packet {
  uint32_t flags, kind, length, ttl;
  uint8_t payload[PAYLOAD];
};

static uint64_t noted[COMPRESSED + 1], rejected, digest;

NOINLINE void note(uint32_t flag, const struct packet *p) { noted[flag] += p->length; }

NOINLINE uint32_t on_data(const struct packet *p) {
  uint32_t sum = 0;
#pragma clang loop unroll(disable) vectorize(disable)
  for (uint32_t i = 0; i < p->length; i++) sum = sum * 31 + p->payload[i];
  return sum;
}

NOINLINE uint32_t on_ack(const struct packet *p) { return p->payload[0] + p->ttl; }

NOINLINE uint32_t on_ping(const struct packet *p) { return p->ttl; }

uint32_t (*handlers[KINDS])(const struct packet *) = {on_data, on_ack, on_ping};

NOINLINE int route(struct packet *p) {
  if (p->length > PAYLOAD || p->kind >= KINDS) {
    fprintf(stderr, "malformed packet: kind %u, length %u\n", p->kind, p->length);
    for (int i = 0; i < PAYLOAD && p->payload[i]; i++) fprintf(stderr, " %02x", p->payload[i]);
    fprintf(stderr, "\n%llu rejected so far\n", (unsigned long long)++rejected);
    return -1;
  }
  uint32_t flags = p->flags;
  if (flags & URGENT) note(URGENT, p);
  if (flags & FRAGMENT) note(FRAGMENT, p);
  if (flags & ENCRYPTED) note(ENCRYPTED, p);
  if (flags & TRACED) note(TRACED, p);
  if (flags & COMPRESSED) note(COMPRESSED, p);
  if (--p->ttl == 0) {
    fprintf(stderr, "expired packet: flags %x\n", flags);
    return -1;
  }
  digest = digest * 33 + handlers[p->kind](p);
  return 0;
}

static uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 33;
}

NOINLINE void receive(struct packet *p) {
  uint32_t r = next_random();
  p->flags = r % 400 == 0 ? 1u << next_random() % 5 : 0;
  p->kind = r % 16 ? DATA : r % 128 ? ACK : PING;
  p->length = 1 + (r >> 8) % 2;
  p->ttl = 8 + (r >> 12) % 56;
  p->payload[(r >> 18) % 2] = r;
}

int main(void) {
  struct packet p = {0};
  for (int i = 0; i < PACKETS; i++) {
    receive(&p);
    if (route(&p) < 0) return 1;
  }
  for (int flag = URGENT; flag <= COMPRESSED; flag *= 2) digest += noted[flag];
  printf("%016llx\n", (unsigned long long)digest);
  return 0;
}
