#pragma once

#include "core/lessons/preparation.h"
#include "core/runs/model_cache.h"
#include "core/runs/seeds.h"

namespace lexiscope {

enum class Verdict { Holds, DoesNotHold, WithinNoise, NotMeasured };

std::string verdictName(Verdict verdict);

/// Two neighbours are in order if every seed of one is beyond every seed of the other. One pair that is the wrong way
/// round in that sense, or tied, decides against the claim.
Verdict judge(Claim::Expect expect, const std::vector<Spread>& figures);

/// What was measured for one claim.
struct Finding {
    /// The workspace keeps each figure, so that this is quick and the same from the second time on.
    Finding(ModelCache& cache, const Preparation& preparation, Claim stated, const Progress& progress = {});

    Claim claim;
    Verdict verdict = Verdict::NotMeasured;
    std::vector<Spread> figures;  ///< One for each contender, if all could be measured.
    std::vector<size_t> seeds;
    std::string basis;  ///< How many seeds stand behind the figures, or why there are no figures.

    /// Each as its mean and half its range, with digits enough to tell them apart.
    std::vector<std::string> figureTexts() const;
    /// "Perplexity: 112 (2-gram), 80.1 (3-gram)."
    std::string measured() const;
    Json json() const;
};

/// One for each step; empty where it has no claim.
std::vector<std::optional<Finding>> findingsOf(ModelCache& cache, const Preparation& preparation,
                                               const Progress& progress = {});

/// The data, settings and seeds of every run that a step shows or measures, a line for each.
std::vector<std::string> stepCaption(Workspace& workspace, const Preparation& preparation, const LessonStep& step);

}  // namespace lexiscope
