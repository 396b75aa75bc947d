#pragma once

#include "core/queries/inside/pass_working.h"
#include "core/queries/inside/prediction_input.h"

namespace lexiscope {

/// One forward pass, with every matrix that it computed.
struct PassTrace {
    static Signature signature();
    explicit PassTrace(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Finds a step by its hook and its layer, which counts from 1. A layer of 0 means the first that has the hook.
    std::optional<size_t> stepNamed(const std::string& name, size_t layer) const;
    /// Returns the most probable outputs, for a step that has a column for each output.
    std::vector<WordId> leadersOf(size_t step, size_t count) const;
    /// Lists the steps of one layer, which counts from 1, or else of the whole pass.
    Table stepTable(size_t layer = 0) const;
    std::string outputName(WordId output) const { return std::string((*model->outputs())[output]); }
    PassWorking working(size_t step, size_t row, size_t column) const { return {pass, step, row, column, temperature}; }

    std::shared_ptr<const Traceable> model;  ///< The steps read their weights from it.
    ForwardPass pass;                        ///< Its last softmax has the temperature and top-k applied.
    double temperature;
    std::string notice;
};

}  // namespace lexiscope
