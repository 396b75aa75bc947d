#pragma once

// Low-rank adaptation of a pretrained transformer. A run stores only its adapter. To load it, each change is merged
// into the base's weights, so that the result is an ordinary transformer on every page.

#include "core/api/training.h"
#include "core/models/common/transformer_config.h"

namespace lexiscope::neural {

/// The settings --lora-rank, --lora-alpha and --lora-targets. A rank of 0 is allowed only if it is the default.
Declaration loraDeclaration(size_t rank);
TransformerConfig withLora(TransformerConfig config, const Settings& settings);
bool isLoraWeight(const nn::Parameters::Entry& entry);

/// Reads the parameters of a run that was trained here, imported or fine-tuned in full.
nn::Parameters::Source pretrainedSource(const Tensors& stored);

/// Returns the constant by which a snapshot is known to be an adapter.
Tensors adapterMark(const Settings& settings);
bool isAdapter(const Tensors& stored);
/// Returns an adapter's tensors together with those of its base, which is the form in which it loads.
Tensors withBaseWeights(Tensors adapter, const Tensors& base);
/// Throws if the adapter came without them.
Tensors baseWeightsIn(const Tensors& adapter);
/// Returns the parameters of an adapter that has its base's weights: W + (α / r) · B · A wherever it has an A and a B.
nn::Parameters::Source mergedSource(const Tensors& adapter);

/// Adds the frozen weights to the estimate of a run that borrows them from a base.
void addFrozenWeights(Estimate& estimate, const nn::Parameters& parameters, const Tensors& base);

}  // namespace lexiscope::neural
