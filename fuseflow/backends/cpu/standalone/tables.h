/* The types of what tables.py writes. A register is given by its number: see bytecode.py. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HIDDEN __attribute__((visibility("hidden")))

/* Registers that hold some sizes once the walker has gone from `start`, or at once if that is 0. */
struct sizes {
    int start, count;
    const int *registers;
};

/* An array in the step's memory. With `address` NONE, its elements are the sizes themselves. */
enum { NONE = -1 };
struct array {
    int address;
    bool is_scalar;
    char kind; /* as in NumPy */
    int element_bytes;
    struct sizes shape;
};

enum route { COPIED, DIRECT, IN_PLACE }; /* DIRECT: the kernels write it where it is to stay */

struct result {
    int number; /* among the outputs and then the variables */
    enum route route;
    struct array array;
};

/* Some of a message: text, or else an array. */
struct piece {
    const char *text;
    struct array detail;
};

struct check {
    int status, piece_count;
    const struct piece *pieces;
    int finished, kept_count; /* as in a Plan's Check */
    const struct result *kept;
};

struct slot {
    int address, capacity;
};

/* Why the walker has returned: for a check that failed, for a slot that is too small, or only for a pause. */
struct exit {
    const struct check *check;
    struct slot slot;
    struct sizes size;
};

struct param {
    int number; /* among the inputs and then the variables */
    int address;
};

/* A size of an input, as a word of the caller's structure. It must equal a register, and may first be put there. */
struct axis {
    int word, size;
    bool is_symbol;
};

struct link {
    int address;
    const void *target;
};

struct version {
    const int64_t *code, *launches, *registers;
    int register_count, link_count, axis_count, param_count, slot_count, result_count;
    const struct link *links;
    const struct axis *axes;
    const struct param *params;
    const struct slot *slots;
    const struct result *results;
    const int *order;
    const struct exit *exits;
    struct sizes guards;
    bool has_blocks;
};

struct initial {
    const void *data;
    bool is_written;
};

struct feature {
    const char *name;
    unsigned leaf, word, bit, state;
};
