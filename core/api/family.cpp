#include "core/api/family.h"

#include "core/base/threads.h"
#include "core/formats/task_file.h"

namespace lexiscope {

Declaration runDeclaration() {
    return {
        {.name = "seed",
         .label = "Seed",
         .initial = 1,
         .help = "The same seed gives the same result; word vectors also need one thread for that.",
         .max = UINT32_MAX},
        {.name = "threads",
         .label = "Threads",
         .initial = std::min(availableThreads(), 256),
         .help = "Cores to train on. With more than one, word vectors vary a little between runs; networks do not.",
         .min = 1,
         .max = 256,
         .advanced = true},
    };
}

Declaration taskDeclaration() {
    const Declaration own{
        {.name = "holdout",
         .label = "Hold out",
         .initial = 0.1,
         .help = "The share of the examples that is kept for validation, unless there is validation data.",
         .max = 0.9,
         .advanced = true},
        {.name = "examples",
         .label = "Most examples",
         .initial = 0,
         .help = "Train on a fixed sample of this many labelled words, sentences or pairs; 0 takes all.",
         .advanced = true}};
    return own + taskFileDeclaration();
}

}  // namespace lexiscope
