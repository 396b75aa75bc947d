#pragma once

#include <QPlainTextEdit>

#include "core/queries/sentences/nearest.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/plots/bar_columns.h"

namespace lexiscope {

/// The sentences nearest to the choice "query". The choice "collection" is a corpus, or "typed" for the lines of
/// "typed-sentences", or empty for the built-in list. Of a corpus, at most "searched" sentences are read, split as
/// "breaks" says.
class NearestPanel : public Panel {
public:
    explicit NearestPanel(Session& session);
    void ask(const Inquiry& inquiry) override;

private:
    void present(const Answer<NearestSentences>& found, bool builtin);

    Session& session_;
    QLineEdit* query_ = makeField("Query sentence", NearestSentences::example);
    QComboBox* collection_ = makeCombo("Collection", setterOf("collection"));
    QComboBox* limit_ = comboFor("searched", "Sentences to search");
    QComboBox* breaks_ = makeCombo("Sentence breaks", setterOf("breaks"));
    QPlainTextEdit* lines_ = new QPlainTextEdit;
    Card* linesCard_ = new Card("Your sentences");
    BarColumns* columns_ = new BarColumns;
    // The collection's embeddings serve the next query too, so typing does not interrupt them.
    QueryCard* card_ = new QueryCard("Nearest sentences", columns_, Task::Stale::Finish);
};

}  // namespace lexiscope
