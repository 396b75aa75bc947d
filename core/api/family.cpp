#include "core/api/family.h"

#include "core/base/threads.h"
#include "core/formats/task_file.h"

namespace lexiscope {

Declaration runDeclaration() {
    return {
        Setting{"seed", "Seed", 1,
                "Random seed. The same seed gives the same result; word vectors also need one thread for that."}
            .atMost(UINT32_MAX),
        Setting{"threads", "Threads", std::min(availableThreads(), 256),
                "Cores to train on. With more than one, word vectors vary a little between runs; networks do not."}
            .between(1, 256)
            .asAdvanced(),
    };
}

Declaration taskDeclaration() {
    const Declaration own{
        Setting{"holdout", "Hold out", 0.1,
                "The fraction of examples held out as a validation set, unless one is given."}
            .atMost(0.9)
            .asAdvanced(),
        Setting{"examples", "Most examples", 0,
                "Train on a fixed sample of this many labelled words, sentences or pairs; 0 takes all."}
            .asAdvanced()};
    return own + taskFileDeclaration();
}

}  // namespace lexiscope
