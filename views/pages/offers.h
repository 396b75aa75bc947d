#pragma once

#include "views/pages/background_action.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// A run that one button trains, and the view that opens once it has results. The new run follows the view's own runs.
struct Offer {
    QString label;
    RunRequest request;
    ViewState view;
    BackgroundAction::Sequel sequel;
    bool showsSequel = false;
};

Offer vectorsOffer();
Offer lstmOffer();
Offer gptOffer();
/// A two-layer GPT on builtin:repeats, shown in the head finder.
Offer inductionOffer();
Offer piecesOffer();
Offer bertOffer();
Offer wordingsOffer();
Offer positionsOffer(const std::string& task);
Offer elmoOffer();
Offer ulmFitOffer();
Offer countingOffer(const std::string& page);

/// Queues the offer's runs, and opens its view as soon as that would not be empty.
void acceptOffer(Session& session, BackgroundAction& action, const Offer& offer);

/// A row of buttons that get a first model: one trains the offer, and the others import a model.
class OfferRow : public QWidget {
public:
    /// A `leading` button goes first, and is the one that stands out.
    OfferRow(Session& session, const Offer& offer, QPushButton* leading = nullptr);
};

/// Asks for a file of vectors or n-grams and how to read it, imports it and opens it.
void importModel(Session& session, BackgroundAction& action);
/// Asks for a transformer on the Hugging Face Hub or in a folder, imports it and opens it.
void importPublished(Session& session, BackgroundAction& action);

/// Makes the card that a page shows while it has no run, with a button that trains one.
Card* offerCard(Session& session, const QString& title, const QString& caption, const Offer& offer);

}  // namespace lexiscope
