/* The functions of the header. This is the one file that is compiled, so all else in the library stays private. */

#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "tables.h"

#include "written_header.h"
#include "written_tables.c"

#include "messages.c"
#include "processor.c"
#include "threads.c"

#include "frames.c"

#define MAX_INPUT_BYTES ((size_t)1 << 47) /* no address space holds more, and sizes must not overflow in kernels */

/* The memory of an output or a variable.
 *
 * A variable has its value in `now`, or in the library's own data if that is empty. `spare` takes its next value, where
 * that cannot be written in place. An output's `spare` holds the last run's result while that is an input. */
struct holder {
    struct block now, spare;
};

struct PUBLIC(handle) {
    struct pool *pool;
    struct frame *frames[VERSION_COUNT];
    struct holder holders[OUTPUT_COUNT + VARIABLE_COUNT + 1];
    int64_t given[INPUT_WORDS + 1]; /* the caller's structure: for each input, its address and then its sizes */
    struct message message;
};

#define FAIL(handle, status, ...) (say(&(handle)->message, __VA_ARGS__), STATUS(status))

static int out_of_memory(PUBLIC(handle) *handle, size_t bytes) {
    return FAIL(handle, RESOURCE_EXHAUSTED, "Out of memory: cannot allocate %zu bytes", bytes);
}

static void forget_message(PUBLIC(handle) *handle) { handle->message.text[handle->message.length = 0] = '\0'; }

static void exchange(struct holder *holder) {
    struct block now = holder->now;
    holder->now = holder->spare;
    holder->spare = now;
}

/* Variables */

static const void *value_of(const PUBLIC(handle) *handle, int variable) {
    const void *own = handle->holders[OUTPUT_COUNT + variable].now.data;
    return own ? own : initials[variable].data;
}

static int assign(PUBLIC(handle) *handle, int variable, const void *data) {
    struct block *block = &handle->holders[OUTPUT_COUNT + variable].now;
    if (!make_room(block, variables[variable].bytes))
        return out_of_memory(handle, variables[variable].bytes);
    if (variables[variable].bytes)
        memcpy(block->data, data, variables[variable].bytes);
    return STATUS(OK);
}

static int find(PUBLIC(handle) *handle, const char *name, const void *data, size_t bytes, int *variable) {
    if (!handle)
        return STATUS(INVALID_ARGUMENT);
    forget_message(handle);
    if (!name || (bytes && !data))
        return FAIL(handle, INVALID_ARGUMENT, "A variable's name and data must not be NULL");
    while (*variable < VARIABLE_COUNT && strcmp(name, variables[*variable].name))
        ++*variable;
    if (*variable == VARIABLE_COUNT)
        return FAIL(handle, NOT_FOUND, "The library has no variable \"%s\"", name);
    size_t whole = variables[*variable].bytes;
    if (bytes != whole)
        return FAIL(handle, INVALID_ARGUMENT, "The variable \"%s\" has %zu bytes, not %zu", name, whole, bytes);
    return STATUS(OK);
}

int PUBLIC(get_variable)(PUBLIC(handle) *handle, const char *name, void *data, size_t bytes) {
    int variable = 0, status = find(handle, name, data, bytes, &variable);
    if (!status && bytes)
        memcpy(data, value_of(handle, variable), bytes);
    return status;
}

int PUBLIC(set_variable)(PUBLIC(handle) *handle, const char *name, const void *data, size_t bytes) {
    int variable = 0, status = find(handle, name, data, bytes, &variable);
    return status ? status : assign(handle, variable, data);
}

/* Inputs */

static int refuse_shape(PUBLIC(handle) *handle, int input, const char *reason) {
    say(&handle->message, "The input \"%s\" has shape ", inputs[input].name);
    say_shape(&handle->message, handle->given + input_words[input] + 1, inputs[input].rank);
    return FAIL(handle, INVALID_ARGUMENT, ", %s", reason);
}

static int admit(PUBLIC(handle) *handle, int input) {
    const PUBLIC(info) *info = &inputs[input];
    const int64_t *words = handle->given + input_words[input], *shape = words + 1;
    size_t bytes = info->element_bytes;
    bool is_empty = false;
    for (int axis = 0; axis < info->rank; axis++) {
        if (shape[axis] < 0 || (info->shape[axis] >= 0 && shape[axis] != info->shape[axis]))
            return refuse_shape(handle, input, expectations[input]);
        if (__builtin_mul_overflow(bytes, shape[axis] ? shape[axis] : 1, &bytes) || bytes > MAX_INPUT_BYTES)
            return refuse_shape(handle, input, "which is too large");
        is_empty |= !shape[axis];
    }
    if (!words[0] && !is_empty)
        return FAIL(handle, INVALID_ARGUMENT, "The input \"%s\" has no data", info->name);
    for (int output = 0; output < OUTPUT_COUNT; output++)
        if (holds(handle->holders[output].now, (const void *)(intptr_t)words[0]))
            exchange(&handle->holders[output]);
    return STATUS(OK);
}

static int choose_frame(PUBLIC(handle) *handle, struct frame **frame) {
    for (int i = 0; i < VERSION_COUNT; i++)
        if (serves(*frame = handle->frames[i], handle->given))
            return STATUS(OK);
    say(&handle->message, "The library was not made for inputs of these shapes:");
    for (int i = 0; i < INPUT_COUNT; i++) {
        say(&handle->message, "%s \"%s\" ", i ? "," : "", inputs[i].name);
        say_shape(&handle->message, handle->given + input_words[i] + 1, inputs[i].rank);
    }
    return STATUS(INVALID_ARGUMENT);
}

/* Results */

static struct block *block_for(PUBLIC(handle) *handle, const struct result *result) {
    struct holder *holder = &handle->holders[result->number];
    return result->number < OUTPUT_COUNT ? &holder->now : &holder->spare;
}

/* Tells the walker where the parameters are, and where to write the results whose sizes are known already. */
static int prepare(PUBLIC(handle) *handle, struct frame *frame) {
    const struct version *version = frame->version;
    for (int i = 0; i < version->param_count; i++) {
        int number = version->params[i].number, variable = number - INPUT_COUNT;
        frame->registers[version->params[i].address] =
            variable < 0 ? handle->given[input_words[number]] : (intptr_t)value_of(handle, variable);
    }
    for (int i = 0; i < version->result_count; i++) {
        const struct result *result = &version->results[i];
        if (result->route == DIRECT) {
            size_t bytes = bytes_of(frame, &result->array);
            if (!make_room(block_for(handle, result), bytes))
                return out_of_memory(handle, bytes);
            frame->registers[result->array.address] = (intptr_t)block_for(handle, result)->data;
        }
    }
    return STATUS(OK);
}

static int copy_out(PUBLIC(handle) *handle, struct frame *frame, const struct array *array, struct block *block) {
    size_t bytes = bytes_of(frame, array);
    if (!make_room(block, bytes))
        return out_of_memory(handle, bytes);
    if (bytes)
        memcpy(block->data, address_in(frame, array->address), bytes);
    return STATUS(OK);
}

/* No variable changes until all have been copied, since one's next value may be another's last. */
static int finish(PUBLIC(handle) *handle, struct frame *frame, char *fetched) {
    const struct result *results = frame->version->results;
    for (int i = 0; i < frame->version->result_count; i++)
        if (results[i].route == COPIED && copy_out(handle, frame, &results[i].array, block_for(handle, &results[i])))
            return STATUS(RESOURCE_EXHAUSTED);
    for (int i = OUTPUT_COUNT; i < frame->version->result_count; i++)
        if (results[i].route != IN_PLACE)
            exchange(&handle->holders[results[i].number]);
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const struct sizes *shape = &results[i].array.shape;
        fetched = mempcpy(fetched, &handle->holders[i].now.data, sizeof(int64_t));
        for (int axis = 0; axis < shape->count; axis++)
            fetched = mempcpy(fetched, &frame->registers[shape->registers[axis]], sizeof(int64_t));
    }
    return STATUS(OK);
}

/* Leaves the variables as they are at a check. Its values may lie in any result's block, so they go to new ones. */
static int keep_writes(PUBLIC(handle) *handle, struct frame *frame, const struct check *check) {
    const struct version *version = frame->version;
    struct block *next = calloc(VARIABLE_COUNT + 1, sizeof *next);
    int status = next ? STATUS(OK) : out_of_memory(handle, (VARIABLE_COUNT + 1) * sizeof *next);
    for (int i = 0; !status && i < check->finished + check->kept_count; i++) {
        const struct result *result =
            i < check->finished ? &version->results[version->order[i]] : &check->kept[i - check->finished];
        if (result->number >= OUTPUT_COUNT && result->route != IN_PLACE)
            status = copy_out(handle, frame, &result->array, &next[result->number - OUTPUT_COUNT]);
    }
    for (int i = 0; next && i < VARIABLE_COUNT; i++) {
        struct block *now = &handle->holders[OUTPUT_COUNT + i].now;
        bool is_kept = !status && next[i].data;
        free(is_kept ? now->data : next[i].data);
        if (is_kept)
            *now = next[i];
    }
    free(next);
    return status;
}

/* Runs */

static int fail_check(PUBLIC(handle) *handle, struct frame *frame, const struct check *check) {
    for (int i = 0; i < check->piece_count; i++)
        if (check->pieces[i].text)
            say(&handle->message, "%s", check->pieces[i].text);
        else
            say_array(&handle->message, frame, &check->pieces[i].detail);
    struct message cause = handle->message;
    forget_message(handle);
    if (keep_writes(handle, frame, check))
        return STATUS(RESOURCE_EXHAUSTED);
    handle->message = cause;
    return check->status;
}

static int serve(PUBLIC(handle) *handle, struct frame *frame, const struct exit *reason) {
    if (reason->check)
        return fail_check(handle, frame, reason->check);
    if (!reason->size.count)
        return STATUS(OK);
    work_out(frame, &reason->size);
    size_t bytes = size_at(frame, &reason->size, 0);
    return grow_slot(frame, reason->slot, bytes) ? STATUS(OK) : out_of_memory(handle, bytes);
}

int PUBLIC(run)(PUBLIC(handle) *handle, const PUBLIC(inputs) *given, PUBLIC(outputs) *fetched) {
    if (!handle)
        return STATUS(INVALID_ARGUMENT);
    forget_message(handle);
    if ((INPUT_COUNT && !given) || (OUTPUT_COUNT && !fetched))
        return FAIL(handle, INVALID_ARGUMENT, "The inputs and the outputs must not be NULL");
    if (INPUT_COUNT)
        memcpy(handle->given, given, sizeof(int64_t) * INPUT_WORDS);
    struct frame *frame = NULL;
    int status = STATUS(OK);
    for (int i = 0; !status && i < INPUT_COUNT; i++)
        status = admit(handle, i);
    if (status || (status = choose_frame(handle, &frame)) || (status = prepare(handle, frame)))
        return status;
    if (frame->has_grown)
        gather_slots(frame);
    if (frame->version->has_blocks)
        start_workers(handle->pool);
    frame->registers[RESUME] = 0;
    for (int64_t number; !status && (number = walk(frame));)
        status = serve(handle, frame, &frame->version->exits[number]);
    if (!status)
        status = finish(handle, frame, (char *)fetched);
    if (status == STATUS(RESOURCE_EXHAUSTED))
        empty_slots(frame); /* so that a smaller run, or the rest of the program, can have the memory */
    return status;
}

/* Handles */

int PUBLIC(create)(PUBLIC(handle) **made, int threads) {
    if (!made)
        return STATUS(INVALID_ARGUMENT);
    *made = NULL;
    if (!suits_processor())
        return STATUS(FAILED_PRECONDITION);
    if (threads < 0)
        return STATUS(INVALID_ARGUMENT);
    long cores = usable_cores(), most = cores < MAX_THREADS ? cores : MAX_THREADS;
    PUBLIC(handle) *handle = calloc(1, sizeof *handle);
    bool is_whole = handle && (handle->pool = join_pool(threads && threads < most ? threads : most));
    for (int i = 0; is_whole && i < VERSION_COUNT; i++)
        is_whole = (handle->frames[i] = new_frame(&versions[i], handle->pool));
    for (int i = 0; is_whole && i < VARIABLE_COUNT; i++)
        is_whole = !initials[i].is_written || !assign(handle, i, initials[i].data);
    if (!is_whole) {
        PUBLIC(destroy)(handle);
        return STATUS(RESOURCE_EXHAUSTED);
    }
    *made = handle;
    return STATUS(OK);
}

void PUBLIC(destroy)(PUBLIC(handle) *handle) {
    if (!handle)
        return;
    for (int i = 0; i < VERSION_COUNT && handle->frames[i]; i++) {
        free_slots(handle->frames[i]);
        free(handle->frames[i]);
    }
    for (int i = 0; i < OUTPUT_COUNT + VARIABLE_COUNT; i++) {
        free(handle->holders[i].now.data);
        free(handle->holders[i].spare.data);
    }
    if (handle->pool)
        leave_pool(handle->pool);
    free(handle);
}

const char *PUBLIC(error)(const PUBLIC(handle) *handle) {
    if (handle)
        return handle->message.text;
    if (!suits_processor())
        return refusal.text;
    return "There is no handle: memory ran out, or the number of threads was negative";
}

const PUBLIC(info) *PUBLIC(input)(size_t index) { return index < INPUT_COUNT ? &inputs[index] : NULL; }

const PUBLIC(info) *PUBLIC(output)(size_t index) { return index < OUTPUT_COUNT ? &outputs[index] : NULL; }

const PUBLIC(info) *PUBLIC(variable)(size_t index) { return index < VARIABLE_COUNT ? &variables[index] : NULL; }
