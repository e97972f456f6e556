/* The memory of one version of the step, and the walk through its bytecode. */

enum { HUGE_PAGE_BYTES = 2 << 20 };
enum { MIN_GATHERED_BYTES = HUGE_PAGE_BYTES / 2 }; /* with less, most of a huge page would be wasted */

struct block {
    char *data;
    size_t capacity;
};

struct frame {
    const struct version *version;
    struct block arena; /* holds the slots, but for those that have grown since it was made */
    bool has_grown;
    int64_t *registers;
    int64_t words[]; /* the walker's header, then the registers */
};

static bool holds(struct block block, const void *address) {
    return (uintptr_t)address - (uintptr_t)block.data < block.capacity;
}

static size_t rounded_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

/* Makes a block at least so large, and loses what it held. One that grows is not moved every time. */
static bool make_room(struct block *block, size_t bytes) {
    if (block->data && bytes <= block->capacity)
        return true;
    size_t roomy = block->capacity + block->capacity / 4;
    bytes = bytes > roomy ? bytes : roomy;
    void *data;
    free(block->data);
    *block = (struct block){NULL, 0};
    bool is_huge = bytes >= HUGE_PAGE_BYTES;
    if (bytes > PTRDIFF_MAX / 4 || posix_memalign(&data, is_huge ? HUGE_PAGE_BYTES : ALIGNMENT, bytes ? bytes : 1))
        return false;
    if (is_huge)
        madvise(data, bytes, MADV_HUGEPAGE);
    *block = (struct block){data, bytes};
    return true;
}

static struct frame *new_frame(const struct version *version, struct pool *pool) {
    struct frame *frame = calloc(1, sizeof *frame + sizeof(int64_t) * (HEADER_SIZE + version->register_count));
    if (!frame)
        return NULL;
    frame->version = version;
    frame->registers = frame->words + HEADER_SIZE;
    memcpy(frame->registers, version->registers, sizeof(int64_t) * version->register_count);
    frame->words[HEADER_CODE] = (intptr_t)version->code;
    frame->words[HEADER_LAUNCHES] = (intptr_t)version->launches;
    frame->words[HEADER_POOL] = (intptr_t)pool->words;
    for (int i = 0; i < version->link_count; i++)
        frame->registers[version->links[i].address] = (intptr_t)version->links[i].target;
    return frame;
}

static char *address_in(const struct frame *frame, int number) { return (char *)(intptr_t)frame->registers[number]; }

static bool grow_slot(struct frame *frame, struct slot slot, size_t bytes) {
    char *old = address_in(frame, slot.address);
    struct block block = {holds(frame->arena, old) ? NULL : old, frame->registers[slot.capacity]};
    bool has_room = make_room(&block, bytes);
    frame->registers[slot.address] = (intptr_t)block.data;
    frame->registers[slot.capacity] = block.capacity;
    frame->has_grown = true;
    return has_room;
}

static void free_slots(struct frame *frame) {
    for (int i = 0; i < frame->version->slot_count; i++) {
        int address = frame->version->slots[i].address;
        if (!holds(frame->arena, address_in(frame, address)))
            free(address_in(frame, address));
        frame->registers[address] = 0;
    }
    free(frame->arena.data);
    frame->arena = (struct block){NULL, 0};
}

static void empty_slots(struct frame *frame) {
    free_slots(frame);
    for (int i = 0; i < frame->version->slot_count; i++)
        frame->registers[frame->version->slots[i].capacity] = 0;
}

/* Between runs, when the slots hold nothing, moves them into one block of huge pages. MobileNet takes a fifth less time
 * there. The line between two of them keeps slots of one size from falling on the same sets of the caches. */
static void gather_slots(struct frame *frame) {
    const struct version *version = frame->version;
    size_t bytes = 0;
    for (int i = 0; i < version->slot_count; i++)
        bytes += rounded_up(frame->registers[version->slots[i].capacity], ALIGNMENT) + ALIGNMENT;
    frame->has_grown = false;
    if (bytes < MIN_GATHERED_BYTES)
        return;
    free_slots(frame);
    if (!make_room(&frame->arena, rounded_up(bytes, HUGE_PAGE_BYTES))) {
        empty_slots(frame);
        return;
    }
    char *next = frame->arena.data;
    for (int i = 0; i < version->slot_count; i++) {
        frame->registers[version->slots[i].address] = (intptr_t)next;
        next += rounded_up(frame->registers[version->slots[i].capacity], ALIGNMENT) + ALIGNMENT;
    }
}

/* Gives the number of the exit. The header says that the list has no arrays, so any memory can stand for it. */
static int64_t walk(struct frame *frame) { return WALK(frame->words, frame->words); }

static void work_out(struct frame *frame, const struct sizes *sizes) {
    if (sizes->start) {
        int64_t resume = frame->registers[RESUME];
        frame->registers[RESUME] = sizes->start;
        walk(frame);
        frame->registers[RESUME] = resume;
    }
}

static int64_t size_at(const struct frame *frame, const struct sizes *sizes, int i) {
    return frame->registers[sizes->registers[i]];
}

/* A size may be negative before the check that refuses it. Where the product overflows, it gives SIZE_MAX. */
static size_t bytes_of(struct frame *frame, const struct array *array) {
    size_t bytes = array->element_bytes;
    work_out(frame, &array->shape);
    for (int i = 0; i < array->shape.count; i++) {
        int64_t size = size_at(frame, &array->shape, i);
        if (__builtin_mul_overflow(bytes, size > 0 ? size : 0, &bytes))
            bytes = SIZE_MAX;
    }
    return bytes;
}

/* Whether its version is the one for the caller's inputs. It is left with their sizes. */
static bool serves(struct frame *frame, const int64_t *given) {
    const struct version *version = frame->version;
    for (int i = 0; i < version->axis_count; i++)
        if (version->axes[i].is_symbol)
            frame->registers[version->axes[i].size] = given[version->axes[i].word];
    for (int i = 0; i < version->axis_count; i++)
        if (frame->registers[version->axes[i].size] != given[version->axes[i].word])
            return false;
    work_out(frame, &version->guards);
    for (int i = 0; i < version->guards.count; i++)
        if (size_at(frame, &version->guards, i) < 0)
            return false;
    return true;
}

static void say_array(struct message *message, struct frame *frame, const struct array *array) {
    int64_t sizes[MAX_SHOWN_ELEMENTS];
    const char *elements = (const char *)sizes;
    size_t count = array->shape.count;
    if (array->address == NONE) {
        work_out(frame, &array->shape);
        for (size_t i = 0; i < count && i < MAX_SHOWN_ELEMENTS; i++)
            sizes[i] = size_at(frame, &array->shape, i);
    } else {
        elements = address_in(frame, array->address);
        count = bytes_of(frame, array) / array->element_bytes;
    }
    if (array->is_scalar)
        say_element(message, elements, array->kind, array->element_bytes);
    else
        say_elements(message, elements, count, array->kind, array->element_bytes);
}
