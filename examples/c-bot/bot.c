/* This bot answers each line of JSON with one line. Notes go to stderr, which ends up in the log. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Return where the value of a key starts. That is all the JSON this bot needs to understand. */
static const char *value(const char *line, const char *quoted_key) {
    const char *at = strstr(line, quoted_key) + strlen(quoted_key);
    return at + strspn(at, ": [");
}

static int count(const char *dice, int face) {
    int found = 0;
    for (; *dice != ']'; dice++) found += *dice == '0' + face;
    return found;
}

static int is_legal(const char *moves, int face, const char *action) {
    char move[16];
    snprintf(move, sizeof move, "\"%d %s\"", face, action);
    return strstr(moves, move) != NULL;
}

static void answer(const char *line) {
    const char *moves = value(line, "\"moves\"");
    int face = 6;
    while (!is_legal(moves, face, "stop")) face--;

    int points = (face == 6 ? 5 : face) * count(value(line, "\"roll\""), face);
    int total = atoi(value(line, "\"total\"")) + points;
    int has_worm = face == 6 || count(value(line, "\"kept\""), 6);
    int earns_tile = has_worm && total >= atoi(value(line, "\"grill\""));

    const char *action = "stop";
    if (is_legal(moves, face, "steal")) action = "steal";
    else if (!earns_tile && is_legal(moves, face, "roll")) action = "roll";
    printf("{\"id\": %ld, \"move\": \"%d %s\"}\n", atol(value(line, "\"id\"")), face, action);
}

int main(void) {
    static char line[1 << 16];
    for (int first = 1; fgets(line, sizeof line, stdin); first = 0) {
        if (first) puts("{\"ready\": true}");
        else answer(line);
        fflush(stdout);
    }
    return 0;
}
