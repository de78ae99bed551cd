// An LSTM of WIDTH units over a tree of steps: sequences that start alike share their first nodes.
// Node 0 is the initial state. Gates are in torch's order: input, forget, cell, output.

#include <stdint.h>
#include <string.h>

#define GATES (4 * WIDTH)
#define EACH(i, count) for (int64_t i = 0; i < (count); i++)

// Eigen's rational form of tanh, good to a few units in the last place. Unlike tanhf, it vectorises.
static inline float squash(float x) {
    x = x > 7.9f ? 7.9f : x < -7.9f ? -7.9f : x;
    float s = x * x;
    float p = -2.76076847742355e-16f * s + 2.00018790482477e-13f;
    p = (p * s - 8.60467152213735e-11f) * s + 5.12229709037114e-08f;
    p = (p * s + 1.48572235717979e-05f) * s + 6.37261928875436e-04f;
    float q = (1.19825839466702e-06f * s + 1.18534705686654e-04f) * s + 2.26843463243900e-03f;
    return x * (p * s + 4.89352455891786e-03f) / (q * s + 4.89352518554385e-03f);
}

// Where each distinct row of x first stands, and which of those each row is. Returns their number.
int64_t distinct_rows(int64_t rows, int64_t width, const uint32_t *x, int64_t *firsts,
                      int64_t *copies, uint32_t *sums) {
    int64_t found = 0;
    EACH(row, rows) {
        const uint32_t *bits = x + row * width;
        uint32_t sum = 0;
        EACH(i, width) sum += bits[i];
        int64_t twin = found - 1;
        while (twin >= 0 && (sums[twin] != sum || memcmp(bits, x + firsts[twin] * width, 4 * width)))
            twin--;
        if (twin < 0) twin = found++, firsts[twin] = row, sums[twin] = sum;
        copies[row] = twin;
    }
    return found;
}

// Gives each step a node (`made`), and each node its word and its parent. Returns their number.
// `newest` (a word's last node) and `older` (the one before, of the same word) start as zeros.
int64_t grow_tree(int64_t sequences, int64_t steps, const int64_t *places, const int64_t *sizes,
                  const int64_t *copies, int64_t *made, int64_t *words, int64_t *parents,
                  int64_t *older, int64_t *newest) {
    int64_t nodes = 1;
    EACH(sequence, sequences) {
        int64_t parent = 0;
        EACH(step, sizes[sequence]) {
            int64_t word = copies[places[sequence * steps + step]], node = newest[word];
            while (node && parents[node] != parent) node = older[node];
            if (!node) {
                node = nodes++;
                words[node] = word, parents[node] = parent;
                older[node] = newest[word], newest[word] = node;
            }
            parent = made[sequence * steps + step] = node;
        }
    }
    return nodes;
}

// inputs: (words, GATES), each word's part of the gates. weight: (WIDTH, GATES).
void forward(int64_t nodes, const int64_t *words, const int64_t *parents,
             const float *restrict inputs, const float *restrict weight, float *restrict gates,
             float *restrict cells, float *restrict states) {
    float start[GATES] = {0};
    EACH(k, WIDTH) EACH(j, GATES) start[j] += states[k] * weight[k * GATES + j];
    for (int64_t node = 1; node < nodes; node++) {
        int64_t here = node * WIDTH, parent = parents[node] * WIDTH;
        float sum[GATES], cell[WIDTH], *gate = gates + node * GATES;
        EACH(j, GATES) sum[j] = inputs[words[node] * GATES + j] + (parent ? 0 : start[j]);
        if (parent) EACH(k, WIDTH) EACH(j, GATES) sum[j] += states[parent + k] * weight[k * GATES + j];
        EACH(j, 2 * WIDTH) gate[j] = 0.5f + 0.5f * squash(0.5f * sum[j]);
        EACH(k, WIDTH) {
            gate[2 * WIDTH + k] = squash(sum[2 * WIDTH + k]);
            gate[3 * WIDTH + k] = 0.5f + 0.5f * squash(0.5f * sum[3 * WIDTH + k]);
            cell[k] = gate[k] * gate[2 * WIDTH + k] + gate[WIDTH + k] * cells[parent + k];
        }
        EACH(k, WIDTH) cells[here + k] = cell[k], states[here + k] = gate[3 * WIDTH + k] * squash(cell[k]);
    }
}

// Each by_* is the gradient by that array. weight: (GATES, WIDTH).
void backward(int64_t nodes, const int64_t *words, const int64_t *parents,
              const float *restrict weight, const float *restrict gates, const float *restrict cells,
              float *restrict by_states, float *restrict by_cells, float *restrict by_gates,
              float *restrict by_inputs) {
    for (int64_t node = nodes - 1; node > 0; node--) {
        int64_t here = node * WIDTH, parent = parents[node] * WIDTH;
        const float *gate = gates + node * GATES;
        float *slope = by_gates + node * GATES, kept[WIDTH], sum[4][WIDTH] = {{0}};
        EACH(k, WIDTH) {
            float enter = gate[k], keep = gate[WIDTH + k], fresh = gate[2 * WIDTH + k];
            float show = gate[3 * WIDTH + k], squashed = squash(cells[here + k]);
            float by_cell = by_cells[here + k] + by_states[here + k] * show * (1 - squashed * squashed);
            slope[k] = by_cell * fresh * enter * (1 - enter);
            slope[WIDTH + k] = by_cell * cells[parent + k] * keep * (1 - keep);
            slope[2 * WIDTH + k] = by_cell * enter * (1 - fresh * fresh);
            slope[3 * WIDTH + k] = by_states[here + k] * squashed * show * (1 - show);
            kept[k] = by_cell * keep;
        }
        EACH(j, GATES) by_inputs[words[node] * GATES + j] += slope[j];
        if (!parent) continue;
        EACH(j, WIDTH) EACH(part, 4) EACH(k, WIDTH)
            sum[part][k] += slope[4 * j + part] * weight[(4 * j + part) * WIDTH + k];
        EACH(k, WIDTH) {
            by_states[parent + k] += sum[0][k] + sum[1][k] + sum[2][k] + sum[3][k];
            by_cells[parent + k] += kept[k];
        }
    }
}
