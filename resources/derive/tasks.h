#pragma once

#include <map>
#include <optional>

#include "core/text/task.h"
#include "resources/derive/wordnet.h"

namespace lexiscope::derive {

struct TaskRow {
    std::string task;
    std::string part;     ///< "", "-valid" or "-test".
    std::string english;  ///< The text that is checked for overlap with the training data.
    std::string written;  ///< The example as it is written to the task's file.
};

/// Returns the position of the synset's word, or a regular inflection of it, in an example. There must be exactly one.
std::optional<size_t> illustratedWord(const Synset& synset, const Words& example);
/// Returns the examples of the tasks "pos", "supersense" and "category".
std::vector<TaskRow> wordNetRows(const std::vector<Synset>& synsets);
/// Returns the complete sentences in one line of Ding's German-English dictionary, with their translations.
std::vector<std::pair<std::string, std::string>> sentencePairs(std::string_view line);
/// Returns the examples of the task "de-en".
std::vector<TaskRow> translationRows(const Path& dictionary);

/// Returns the files of the task "synonyms" by name: pairs of words in one synset, without names and phrases. No pair
/// is in two splits. "-valid" and "-test" hold out single pairs, and "-new" holds out whole synsets.
std::map<std::string, std::string> synonymFiles(const std::vector<Synset>& synsets);

/// Returns the text of each file by name. A held-out example is dropped if it occurs in `trainingText`, which joins the
/// training sets of all corpora, or in the training set of a task.
std::map<std::string, std::string> taskFiles(const std::vector<TaskRow>& rows, std::string trainingText);

}  // namespace lexiscope::derive
