#include "cli/cli.h"

int main(int argc, char** argv) { return slotwise::cli::run({argv, argv + argc}); }
