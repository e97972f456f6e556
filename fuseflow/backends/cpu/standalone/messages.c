/* The text of an error. It takes no memory, and what does not fit is left out. */

enum { MAX_SHOWN_ELEMENTS = 12 };

struct message {
    size_t length;
    char text[1024];
};

__attribute__((format(printf, 2, 3))) static void say(struct message *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text + message->length, sizeof message->text - message->length, format, arguments);
    va_end(arguments);
    message->length = strlen(message->text);
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? __builtin_nan("") : __builtin_inf())
                  : exponent     ? (1024.0 + fraction) * (1 << exponent) / (1 << 25)
                                 : (double)fraction / (1 << 24);
    return bits >> 15 ? -size : size;
}

static void say_element(struct message *message, const void *element, char kind, int bytes) {
    union { uint64_t bits; float single; double twice; } x = {0};
    memcpy(&x, element, bytes); /* both architectures are little-endian */
    int spare = 64 - 8 * bytes;
    if (kind == 'f')
        say(message, "%.*g", bytes == 8 ? 15 : 7, bytes == 8 ? x.twice : bytes == 4 ? x.single : from_half(x.bits));
    else if (kind == 'i')
        say(message, "%" PRId64, (int64_t)(x.bits << spare) >> spare);
    else if (kind == 'u')
        say(message, "%" PRIu64, x.bits);
    else
        say(message, x.bits ? "True" : "False");
}

static void say_elements(struct message *message, const char *elements, size_t count, char kind, int bytes) {
    say(message, "[");
    for (size_t i = 0; i < count && i < MAX_SHOWN_ELEMENTS; i++) {
        say(message, "%s", i ? ", " : "");
        say_element(message, elements + i * bytes, kind, bytes);
    }
    say(message, count > MAX_SHOWN_ELEMENTS ? ", ...]" : "]");
}

static void say_shape(struct message *message, const int64_t *shape, int rank) {
    say_elements(message, (const char *)shape, rank, 'i', sizeof *shape);
}
