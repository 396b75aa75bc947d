#pragma once

#include <algorithm>

#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// A request as a card makes it, with the cache that is to answer it.
struct CardRequest : Request {
    std::shared_ptr<ModelCache> cache;
};

/// What a page passes to its panels: the runs that it shows, the typed text and the view's choices.
struct Inquiry {
    std::shared_ptr<ModelCache> cache;
    std::vector<Run> runs;
    std::string text;
    Json choices = Json::object();
    Json given = Json::object();  ///< Options that the page sets for every query that has them.

    template <typename T>
    T choice(const std::string& name, T otherwise) const {
        return valueOr(choices, name, std::move(otherwise));
    }
    std::string choice(const std::string& name, const char* otherwise = "") const {
        return choice<std::string>(name, otherwise);
    }
    /// Returns a non-negative integer choice, clamped to [least, most].
    size_t count(const std::string& name, size_t otherwise, size_t least = 0, size_t most = INT_MAX) const {
        return std::clamp<size_t>(std::max<int64_t>(0, choice<int64_t>(name, static_cast<int64_t>(otherwise))), least,
                                  most);
    }

    CardRequest requestAbout(std::vector<Run> about, Words arguments = {}, const Json& options = Json::object()) const {
        CardRequest made{{std::move(about), std::move(arguments), given, true}, cache};
        made.given.update(options);
        return made;
    }
    /// Returns a request about the first run.
    CardRequest request(Words arguments = {}, const Json& options = Json::object()) const {
        return requestAbout({runs.front()}, std::move(arguments), options);
    }
    std::vector<CardRequest> requestForEach(const Words& arguments, const Json& options = Json::object()) const {
        std::vector<CardRequest> requests;
        requests.reserve(runs.size());
        for (const Run& run : runs) requests.push_back(requestAbout({run}, arguments, options));
        return requests;
    }
};

/// Returns the text as an optional argument, which is left out if it is blank.
inline Words unlessBlank(const std::string& text) {
    return trimmed(text).empty() ? Words() : Words{text};
}

inline std::vector<int> coloursOf(const std::vector<Run>& runs) {
    std::vector<int> colours(runs.size());
    std::ranges::transform(runs, colours.begin(), &Run::colour);
    return colours;
}

}  // namespace lexiscope
