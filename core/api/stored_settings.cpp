#include "core/api/stored_settings.h"

namespace lexiscope {

Json migratedSettings(Json stored) {
    // Each new setting belongs to exactly the models that have the older one beside it.
    if (stored.contains("max-seconds")) stored.emplace("tokens", 0);
    if (stored.contains("fold-case")) stored.emplace("tidy", false);
    if (stored.contains("merges"))
        stored.emplace("strip-accents",
                       valueOr(stored, "fold-case", false) && stored.value("tokenizer", Json()) == "wordpiece");
    if (stored.contains("label-column")) stored.emplace("missing-labels", "none");
    return stored;
}

}  // namespace lexiscope
