#pragma once

#include "views/pages/background_action.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// The analogy with which a newcomer starts.

/// What one button trains, and where it then goes.
struct Offer {
    QString label;
    RunRequest request;
    ViewState view;
    BackgroundAction::Sequel sequel;
    bool showsSequel = false;
};

Offer vectorsOffer();
Offer lstmOffer();
Offer piecesOffer();
Offer bertOffer();
Offer wordingsOffer();
Offer positionsOffer(const std::string& task);
Offer elmoOffer();
Offer ulmFitOffer();
Offer countingOffer(const std::string& page);

/// Queues the offer, and opens its view.
void acceptOffer(Session& session, BackgroundAction& action, const Offer& offer);

/// The two quickest ways to have a model: train it with one button, or import it.
class Starter : public QWidget {
public:
    Starter(Session& session, const Offer& offer);
};

/// Asks for a file of vectors or n-grams and how to read it, imports it and opens it.
void importModel(Session& session, BackgroundAction& action);
/// The same for a transformer from the hub or a folder.
void importPublished(Session& session, BackgroundAction& action);

/// The card that a page shows while it has no run, with one offer to make some.
Card* offerCard(Session& session, const QString& title, const QString& caption, const Offer& offer);

}  // namespace lexiscope
