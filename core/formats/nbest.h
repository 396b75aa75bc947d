#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

/// What a speech recogniser or a translator proposed for each input.
struct NbestLists {
    struct Candidate {
        std::string text;
        double score = 0;  ///< A natural logarithm; higher is better.
    };
    struct List {
        std::string id;
        std::vector<Candidate> candidates;
        std::optional<std::string> reference;
    };

    std::vector<List> lists;
    Warnings warnings;
};

/// How the parts of an ESPnet score are weighted unless the user says otherwise. Its own language model is left out.
constexpr const char* usualScoreParts = "decoder=0.6,ctc=0.4";

/// Reads a table of id, score and text (in any order, if a header names them), or an ESPnet folder of Nbest_recog
/// folders and ref_wer.trn. `references` has lines of "id text" or "text (id)".
NbestLists readNbest(const Path& path, const Path& references = {}, const std::string& scoreParts = usualScoreParts);

/// Model-written lists that come with their references. readNbest takes these names in place of a path.
constexpr std::array<const char*, 2> builtinLists{"builtin:transcripts", "builtin:translations"};

/// One list. Each candidate may end in its score, in brackets.
NbestLists typedCandidates(const std::vector<std::string>& candidates);

}  // namespace lexiscope
