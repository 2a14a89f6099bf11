package shop

// catalogueQueries read only what never changes, and take no lock.
var catalogueQueries = map[string]resolver{
	"address":                (*call).lookUpCEP,
	"autocomplete":           (*call).autocomplete,
	"banners":                (*call).banners,
	"brands":                 (*call).brands,
	"buyList":                (*call).buyList,
	"calculatePrices":        (*call).calculatePrices,
	"categories":             (*call).categories,
	"contents":               (*call).contents,
	"eventLists":             (*call).eventLists,
	"eventListType":          (*call).eventListTypes,
	"hotsite":                (*call).hotsite,
	"hotsites":               (*call).hotsites,
	"informationGroupFields": (*call).formFields,
	"menuGroups":             (*call).menuGroups,
	"node":                   (*call).node,
	"nodes":                  (*call).nodes,
	"partner":                (*call).partnerByToken,
	"partnerByRegion":        (*call).partnerByRegion,
	"partners":               (*call).partners,
	"product":                (*call).product,
	"productRecommendations": (*call).recommendByProduct,
	"products":               (*call).products,
	"scripts":                (*call).scripts,
	"search":                 (*call).search,
	"sellers":                (*call).sellers,
	"shop":                   (*call).shop,
	"shopSetting":            (*call).setting,
	"shopSettings":           (*call).settings,
	"uri":                    (*call).uri,
}

// personalQueries run under the read lock.
var personalQueries = map[string]resolver{
	"checkout":                        readCart((*call).cartObject),
	"checkoutLite":                    readCart((*call).cartStatus),
	"customer":                        signedIn((*call).currentCustomer),
	"customerAccessTokenDetails":      signedIn((*call).currentSession),
	"eventList":                       (*call).eventList,
	"paymentMethods":                  readCart((*call).paymentMethods),
	"productAIRecommendationsByCart":  readCart((*call).recommendByCart),
	"productAIRecommendationsByOrder": signedIn((*call).recommendByOrders),
	"shippingQuoteGroups":             readCart((*call).quoteGroups),
	"shippingQuotes":                  (*call).quotes,
}

// mutations run under the write lock.
var mutations = map[string]resolver{
	"createCheckout":                       (*call).createCart,
	"checkoutClone":                        readCart((*call).cloneCart),
	"checkoutAddProduct":                   editCart((*call).addProducts),
	"checkoutRemoveProduct":                editCart((*call).removeProducts),
	"checkoutUpdateProduct":                editCart((*call).updateProduct),
	"checkoutRemoveProductCustomization":   editCart(editLine((*call).removeCustomization)),
	"checkoutRemoveProductSubscription":    editCart(editLine((*call).removeRecurrence)),
	"checkoutAddMetadataForProductVariant": editCart(editLine((*call).addLineMetadata)),
	"checkoutAddMetadata":                  editCart((*call).addMetadata),
	"checkoutRemoveMetadata":               editCart((*call).removeMetadata),
	"checkoutGiftVariantSelection":         editCart((*call).selectGift),
	"checkoutAddKit":                       editCart((*call).addKit),
	"checkoutRemoveKit":                    editCart((*call).removeKit),
	"checkoutAddCoupon":                    editCart((*call).addCoupon),
	"checkoutRemoveCoupon":                 editCart((*call).removeCoupon),
	"checkoutPartnerAssociate":             editCart((*call).setPartner),
	"checkoutPartnerDisassociate":          editCart((*call).removePartner),

	"checkoutCustomerAssociate":   signedIn(editCart((*call).setCustomer)),
	"checkoutAddressAssociate":    signedIn(editCart((*call).setAddress)),
	"checkoutSelectShippingQuote": editCart((*call).selectShipping),
	"checkoutSelectPaymentMethod": editCart((*call).selectPayment),
	"checkoutSelectInstallment":   editCart((*call).selectInstallment),
	"checkoutUseCheckingAccount":  signedIn(editCart((*call).useBalance)),
	"checkoutDeleteSuggestedCard": signedIn(readCart((*call).deleteCard)),
	"checkoutReset":               succeeds(editCart((*call).resetPayment)),
	"checkoutComplete":            editCart((*call).complete),
	"orderChangePayment":          signedIn(succeeds(editCart((*call).changePayment))),

	"customerCreate":        (*call).createCustomer,
	"customerUpdate":        editCustomer((*call).updateCustomer),
	"customerEmailChange":   succeeds(editCustomer((*call).updateCustomer)),
	"customerAddressCreate": signedIn((*call).createAddress),
	"customerAddressUpdate": signedIn((*call).updateAddress),
	"customerAddressRemove": succeeds(editCustomer((*call).removeAddress)),

	"customerAuthenticatedLogin":          (*call).logIn,
	"customerAccessTokenRenew":            signedIn((*call).renew),
	"customerSocialLoginGoogle":           socialLogin("userCredential"),
	"customerSocialLoginFacebook":         socialLogin("facebookAccessToken"),
	"customerSimpleLoginStart":            (*call).startSimpleLogin,
	"customerSimpleLoginVerifyAnwser":     (*call).answerSimpleLogin,
	"customerCompletePartialRegistration": (*call).completeRegistration,
	"customerImpersonate":                 signedIn((*call).impersonate),
	"customerPasswordChange":              succeeds(editCustomer((*call).changePassword)),
	"customerPasswordRecovery":            (*call).startRecovery,
	"customerPasswordChangeByRecovery":    (*call).finishRecovery,
	"partnerAccessTokenCreate":            (*call).logInPartner,

	"customerSubscriptionUpdateStatus":  editSubscription((*call).setSubscriptionStatus),
	"customerSubscriptionAddressChange": editSubscription((*call).setSubscriptionAddress),
	"customerSubscriptionProductAdd":    editSubscription((*call).addSubscriptionProducts),
	"customerSubscriptionProductRemove": editSubscription((*call).removeSubscriptionProducts),

	"wishlistAddProduct":    signedIn((*call).addToWishlist),
	"wishlistRemoveProduct": signedIn((*call).removeFromWishlist),
	"eventListAddProduct":   (*call).addToEventList,

	"createNewsletterRegister":  (*call).submit,
	"createProductReview":       (*call).submit,
	"createSearchTermRecord":    (*call).submit,
	"productCounterOfferSubmit": (*call).submit,
	"productFriendRecommend":    (*call).submit,
	"productPriceAlert":         (*call).submit,
	"productRestockAlert":       (*call).submit,
	"sendGenericForm":           (*call).submit,
}

var success = object{"isSuccess": true}

// succeeds answers with an OperationResult in place of what resolve returns.
func succeeds(resolve resolver) resolver {
	return func(c *call) any {
		if err, failed := resolve(c).(error); failed {
			return err
		}
		return success
	}
}
