#include "core/queries/catalogue.h"

#include "core/queries/attention/attention.h"
#include "core/queries/attention/embed.h"
#include "core/queries/attention/picture.h"
#include "core/queries/attention/token_prediction.h"
#include "core/queries/compare/compare.h"
#include "core/queries/compare/costs.h"
#include "core/queries/compare/eval.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/compare/mark.h"
#include "core/queries/compare/reach.h"
#include "core/queries/compare/scaling.h"
#include "core/queries/inside/attribute.h"
#include "core/queries/inside/heads.h"
#include "core/queries/inside/patch.h"
#include "core/queries/inside/saliency.h"
#include "core/queries/inside/trace.h"
#include "core/queries/knowledge/surprisal.h"
#include "core/queries/knowledge/weat.h"
#include "core/queries/language/chat.h"
#include "core/queries/language/explain.h"
#include "core/queries/language/gates.h"
#include "core/queries/language/generate.h"
#include "core/queries/language/predict.h"
#include "core/queries/language/rescore.h"
#include "core/queries/language/score.h"
#include "core/queries/language/tokenize.h"
#include "core/queries/language/whiteboard.h"
#include "core/queries/language/zeros.h"
#include "core/queries/layers/contrast.h"
#include "core/queries/layers/edit.h"
#include "core/queries/layers/layers.h"
#include "core/queries/layers/uses.h"
#include "core/queries/sentences/nearest.h"
#include "core/queries/sentences/sts.h"
#include "core/queries/tasks/label.h"
#include "core/queries/tasks/mistakes.h"
#include "core/queries/tasks/translate.h"
#include "core/queries/tasks/tuning.h"
#include "core/queries/words/analogy.h"
#include "core/queries/words/analogy_count.h"
#include "core/queries/words/concordance.h"
#include "core/queries/words/counts.h"
#include "core/queries/words/diff.h"
#include "core/queries/words/map.h"
#include "core/queries/words/ngrams.h"
#include "core/queries/words/pmi.h"
#include "core/queries/words/ratios.h"
#include "core/queries/words/scores.h"
#include "core/queries/words/search.h"
#include "core/queries/words/senses.h"
#include "core/queries/words/step.h"
#include "core/queries/words/vector.h"
#include "core/queries/words/watch.h"

namespace lexiscope {
namespace {

template <typename Query>
CatalogueEntry entry() {
    return {signatureOf<Query>(), [](ModelCache& cache, Request request, bool wantsJson, const Progress& progress) {
                const Answer<Query> found = answer<Query>(cache, request, progress);
                QueryContext context(cache, signatureOf<Query>().options + signatureOf<Query>().display, request,
                                     progress);
                context.wantsJson = wantsJson;
                return found->report(context);
            }};
}

}  // namespace

const std::vector<CatalogueEntry>& queryCatalogue() {
    static const std::vector<CatalogueEntry> entries{entry<Neighbors>(),
                                                     entry<Analogy>(),
                                                     entry<WordWatch>(),
                                                     entry<WordVector>(),
                                                     entry<WordLines>(),
                                                     entry<CountExcerpt>(),
                                                     entry<DocumentRanking>(),
                                                     entry<UpdateSteps>(),
                                                     entry<PmiFit>(),
                                                     entry<CountRatios>(),
                                                     entry<NgramContributions>(),
                                                     entry<WordSenses>(),
                                                     entry<MapQuery>(),
                                                     entry<Similarity>(),
                                                     entry<SpaceDiff>(),
                                                     entry<ScoreTable>(),
                                                     entry<AnalogyCount>(),
                                                     entry<Weat>(),
                                                     entry<TextScore>(),
                                                     entry<Surprisal>(),
                                                     entry<NextTokens>(),
                                                     entry<Explanation>(),
                                                     entry<NgramTable>(),
                                                     entry<Whiteboard>(),
                                                     entry<ZeroProbabilities>(),
                                                     entry<Tokenization>(),
                                                     entry<GateReading>(),
                                                     entry<Rescoring>(),
                                                     entry<Decoded>(),
                                                     entry<Chat>(),
                                                     entry<AttentionQuery>(),
                                                     entry<TokenPrediction>(),
                                                     entry<Embedding>(),
                                                     entry<NearestSentences>(),
                                                     entry<TextualSimilarity>(),
                                                     entry<PictureQuery>(),
                                                     entry<PassTrace>(),
                                                     entry<LogitAttribution>(),
                                                     entry<ActivationPatching>(),
                                                     entry<HeadFinder>(),
                                                     entry<Saliency>(),
                                                     entry<Labels>(),
                                                     entry<Translations>(),
                                                     entry<Mistakes>(),
                                                     entry<TuningReport>(),
                                                     entry<LayerReport>(),
                                                     entry<Uses>(),
                                                     entry<Contrast>(),
                                                     entry<EditEffect>(),
                                                     entry<Evaluation>(),
                                                     entry<Compare>(),
                                                     entry<ContextReport>(),
                                                     entry<LengthReport>(),
                                                     entry<ScalingReport>(),
                                                     entry<Costs>(),
                                                     entry<Marks>()};
    return entries;
}

}  // namespace lexiscope
