#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/corpus.h"

namespace lexiscope {

/// Data that comes with the program.
struct Builtin {
    std::string source;  ///< "builtin:NAME"
    std::string title;
    std::string credit;
    std::string file;  ///< Its name in the data folder.
    Json textDefaults = Json::object();

    std::string valid;                  ///< The source on which language models validate, if its split is fixed.
    std::function<std::string()> make;  ///< In place of a file.

    Path path() const;
};

constexpr std::string_view builtinPrefix = "builtin:";

const std::vector<Builtin>& builtinCorpora();
/// Labelled data and translations. Each has a "-valid" and a "-test" part.
const std::vector<Builtin>& builtinTasks();
/// Null if the source is neither a built-in corpus nor a task.
const Builtin* findBuiltinCorpus(std::string_view source);
const Builtin& builtinAnalogies();

/// Throws, naming those there are, if `source` is not a built-in corpus.
Corpus readBuiltinCorpus(std::string_view source, const Progress& progress = {});

}  // namespace lexiscope
