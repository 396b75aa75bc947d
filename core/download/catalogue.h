#pragma once

#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/table.h"
#include "core/download/fetch.h"

namespace lexiscope {

/// Public data that the program can fetch.
struct Download {
    enum class Kind { Corpus, EvaluationSet, Vectors };
    struct Part {
        std::string name;  ///< Of the corpus, file or run that it becomes.
        RemoteFile remote;
        std::string member;  ///< The file to take out, if it is an archive of several.
    };

    std::string name;
    std::string title;
    std::string credit;
    std::string licence;
    Kind kind;
    std::vector<Part> parts;
    Json textDefaults = Json::object();
    std::string encoding = "utf-8";

    uint64_t bytes() const;
};

const std::vector<Download>& downloadCatalogue();
/// Throws UsageError, naming those there are, for an unknown name.
const Download& downloadNamed(const std::string& name);
Table downloadTable();

}  // namespace lexiscope
