#include "core/api/family.h"

#include "core/base/threads.h"

namespace lexiscope {

Declaration runDeclaration() {
    return {
        {.name = "seed",
         .label = "Seed",
         .initial = 1,
         .help = "On one thread, the same seed gives the same result.",
         .max = UINT32_MAX},
        {.name = "threads",
         .label = "Threads",
         .initial = std::min(availableThreads(), 256),
         .help = "Cores to train on. With more than one, results vary a little between runs.",
         .min = 1,
         .max = 256,
         .advanced = true},
    };
}

}  // namespace lexiscope
