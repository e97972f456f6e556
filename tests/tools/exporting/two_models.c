/* Runs two libraries at two batch sizes each, on several handles at once, and writes the results to standard output.
 * Its input has the images, the sequences and their lengths. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "digits.h"
#include "rnn.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d\n", __LINE__), exit(1)))

enum { MOST = 300, STEPS = 7, CALLERS = 3 };
static const int64_t batches[] = {1, MOST};
static float images[MOST][64], sequences[MOST][STEPS][4], scores[CALLERS][MOST][10];
static int32_t lengths[MOST];

static void *classify(void *into) {
    digits_handle *handle;
    digits_inputs inputs = {.images = {&images[0][0], {MOST, 64}}};
    digits_outputs outputs;
    REQUIRE(digits_create(&handle, 0) == DIGITS_OK && digits_run(handle, &inputs, &outputs) == DIGITS_OK);
    memcpy(into, outputs.scores.data, sizeof scores[0]);
    digits_destroy(handle);
    return NULL;
}

int main(void) {
    REQUIRE(fread(images, sizeof images, 1, stdin) && fread(sequences, sizeof sequences, 1, stdin));
    REQUIRE(fread(lengths, sizeof lengths, 1, stdin));
    digits_handle *digits;
    rnn_handle *rnn;
    REQUIRE(digits_create(&digits, 0) == DIGITS_OK && rnn_create(&rnn, 2) == RNN_OK);
    for (int i = 0; i < 2; i++) {
        int64_t batch = batches[i];
        digits_inputs pictures = {.images = {&images[0][0], {batch, 64}}};
        digits_outputs classes;
        REQUIRE(digits_run(digits, &pictures, &classes) == DIGITS_OK && classes.scores.shape[0] == batch);
        fwrite(classes.scores.data, sizeof(float), batch * classes.scores.shape[1], stdout);

        rnn_inputs texts = {.sequences = {&sequences[0][0][0], {batch, STEPS, 4}}, .lengths = {lengths, {batch + 1}}};
        rnn_outputs states;
        REQUIRE(rnn_run(rnn, &texts, &states) == RNN_INVALID_ARGUMENT && strlen(rnn_error(rnn)));
        texts.lengths.shape[0] = batch;
        REQUIRE(rnn_run(rnn, &texts, &states) == RNN_OK && !strlen(rnn_error(rnn)));
        REQUIRE(states.states.shape[0] == batch && states.states.shape[1] == STEPS);
        fwrite(states.states.data, sizeof(float), batch * STEPS * states.states.shape[2], stdout);
    }
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        REQUIRE(!pthread_create(&callers[i], NULL, classify, scores[i]));
    digits_destroy(digits);
    for (int i = 0; i < CALLERS; i++)
        REQUIRE(!pthread_join(callers[i], NULL) && !memcmp(scores[i], scores[0], sizeof scores[0]));
    fwrite(scores[0], sizeof scores[0], 1, stdout);
    rnn_destroy(rnn);
    return 0;
}
